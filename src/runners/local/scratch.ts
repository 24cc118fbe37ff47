// A throwaway folder on this machine, for work that is no run: a rehearsal, `afk check` or `afk ask`.
import { mkdirSync } from "node:fs";
import { AfkError } from "../../core/diagnostics.ts";
import { thisProcess } from "../../core/lock.ts";
import { takeSignals } from "../../core/signals.ts";
import { iso } from "../../core/time.ts";
import { localDate } from "../../core/zone.ts";
import type { LocalRequest } from "../../generated/schemas.ts";
import { Halt } from "../../run/halt.ts";
import type { RehearsalPorts } from "../../run/ports.ts";
import { removeAll } from "../../run/remove.ts";
import { cacheFolder, stateFolder } from "./folders.ts";
import { prune } from "./prune.ts";

/** Ctrl-C ends it in good order, so that no clone is left. `name` is what a message calls it. */
export async function inScratch<T>(
  name: string,
  { repo, clock, progress }: Pick<RehearsalPorts, "repo" | "clock" | "progress">,
  use: (ports: Required<RehearsalPorts>) => Promise<T>,
): Promise<T> {
  prune(clock.now());
  const cache = cacheFolder((await repo.origin()).url);
  const folder = stateFolder("rehearsals", thisProcess());
  const stop = new AbortController();
  const giveBack = takeSignals(() => stop.abort());
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return await use({ signal: stop.signal, folder, cache, hidden: [stateFolder()], repo, clock, progress });
  } catch (error) {
    if (stop.signal.aborted) throw new AfkError({ summary: `${name} was stopped, and nothing was changed` });
    throw error instanceof Halt ? new AfkError({ summary: `${name} could not finish`, fix: error.message }) : error;
  } finally {
    giveBack();
    removeAll(folder);
  }
}

/** Stands in for a booking, where a run's steps are taken with none. */
export function unbookedRequest(
  given: Pick<LocalRequest, "prd" | "timezone" | "repoUrl" | "settings">,
  now: number,
): LocalRequest {
  return { runner: "local", key: "", night: localDate(now, given.timezone), slot: iso(now), ...given };
}
