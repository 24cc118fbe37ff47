// The doubt about edits to locked paths, from the task that made them to the run that may bring them in.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { sentence } from "../core/text.ts";
import { runsIn } from "../ledger/ledger.ts";
import type { Doubt } from "../model/doubt.ts";
import { SETTINGS_FOLDERS } from "./agents/registry.ts";
import { changeBetween, pathsOf } from "./change/change.ts";
import { hasCommit } from "./clone/branches.ts";
import type { Changes } from "./clone/changes.ts";
import { isUnlocked, unlockedFor } from "./clone/locked.ts";
import type { Context, Run } from "./context.ts";
import type { Finding } from "./doubts.ts";
import { judgementOf } from "./judgement.ts";
import { readProgress } from "./progress.ts";
import { listed } from "./words.ts";

/** Past this many files, the command that unlocks them names their folders. */
const MOST_NAMED = 3;

/** Such as `.github/workflows` or `web/.claude`. A file in no such folder stands for itself. */
function folderOf(path: string): string {
  const names = path.split("/");
  const last = /^\.github\//i.test(path)
    ? 1
    : names.findLastIndex((name) => SETTINGS_FOLDERS.includes(name.toLowerCase()));
  return last < 0 ? path : names.slice(0, last + 1).join("/");
}

export function lockedOut(label: string, { locked }: Changes): Doubt[] {
  if (!locked) return [];
  const paths = locked.paths.map((path) => path.replace(/\/$/, ""));
  const unlock = paths.length > MOST_NAMED ? [...new Set(paths.map(folderOf))] : paths;
  const message = `In ${label}, afk took back the agent's edits to locked paths: ${listed(unlock, 5)}`;
  return [{ code: "left-out", message, unlock }];
}

/** Those of the doubt's files and folders, or the parts of them, that this run may change. */
function unlockedIn({ request }: Context, { unlock = [] }: Doubt): string[] {
  const open = unlockedFor(request);
  return [...unlock.filter((path) => isUnlocked(path, open)), ...open.filter((path) => isUnlocked(path, unlock))];
}

/** The doubts of earlier runs that name a path which this one may change. */
export const nowUnlocked = (context: Context): Doubt[] =>
  (context.progress.work.doubts ?? []).filter((doubt) => unlockedIn(context, doubt).length > 0);

export interface LockedPatch {
  file: string;
  /** The files and folders in it that are to be committed now. */
  paths: string[];
}

/** The patch behind each such doubt, where this machine still has it. */
export function patchesToApply(run: Run): LockedPatch[] {
  const kept = (run.ports.earlierRuns ?? []).flatMap((folder) => {
    const { branch, tasks = [] } = readProgress(folder) ?? {};
    return tasks.flatMap(({ doubts = [], lockedPatch }) =>
      branch === run.branch && lockedPatch ? { doubts, file: join(folder, lockedPatch) } : [],
    );
  });
  return nowUnlocked(run).flatMap((doubt) => {
    const { file } =
      kept.findLast(({ doubts }) => doubts.some(({ message }) => sentence(message) === doubt.message)) ?? {};
    return file && existsSync(file) ? { file, paths: unlockedIn(run, doubt) } : [];
  });
}

/** The paths that have changed on the branch since the run that recorded its doubts. */
export async function editedSinceDoubts({ clone, ports, progress, head }: Run): Promise<string[] | undefined> {
  const { prd, doubts = [] } = progress.work;
  if (!doubts.some(({ unlock }) => unlock)) return undefined;
  const { checked } = runsIn(await ports.ledger.read()).findLast((run) => run.id === prd.id && run.doubts) ?? {};
  const recorded = checked && (await hasCommit(clone, checked)) ? checked : progress.found?.tip;
  // Whatever kept a patch from applying is not the edit that was left out.
  const from = progress.unapplied?.at ?? recorded;
  return from ? pathsOf((await changeBetween(clone, from, head)).files) : undefined;
}

/** An earlier run's doubt stands until its paths are edited. It is for the agent only once one of them is unlocked. */
export function stillLockedOut(run: Run, doubt: Doubt): Finding[] {
  const inPull = pathsOf(run.change?.files ?? []);
  const edited = (judgementOf(run)?.editedSinceDoubts ?? []).filter((path) => inPull.includes(path));
  const unlock = doubt.unlock?.filter((locked) => !edited.some((path) => isUnlocked(path, [locked]))) ?? [];
  if (unlock.length === 0) return [];
  const { unapplied } = run.progress;
  const ask = `A person has unlocked ${unlockedFor(run.request).join(", ")} since. Make the edits that the work needs there.`;
  const forAgent = unapplied
    ? `${ask} These were taken back, and no longer apply as they are:\n\n${unapplied.patches}`
    : ask;
  return [{ ...doubt, unlock, ...(unlockedIn(run, { ...doubt, unlock }).length > 0 && { forAgent }) }];
}
