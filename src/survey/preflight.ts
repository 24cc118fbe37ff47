import { diagnosticsOf, refuseIfAny } from "../core/diagnostics.ts";
import type { Check } from "../generated/schemas.ts";
import { checkBranch, checkClean, checkGitLocks, checkPushable } from "../git/checks.ts";
import { CONFIG_PATHS, configChecks } from "../settings/docs/checks.ts";
import { SELECTION_FILE } from "../settings/selection/read.ts";
import type { Session } from "./session.ts";

async function check(name: string, test: (() => Promise<unknown>) | undefined): Promise<Check> {
  if (!test) return { name, result: "skipped", problems: [] };
  try {
    await test();
    return { name, result: "passed", problems: [] };
  } catch (error) {
    return { name, result: "failed", problems: diagnosticsOf(error) };
  }
}

interface Scope {
  selectionFile?: string;
  /** False leaves out the check of `claude`. */
  service?: boolean;
}

/** Every check, started together. None throws, so that all failures are shown at once. */
export async function preflight(
  session: Session,
  { selectionFile = SELECTION_FILE, service = true }: Scope = {},
): Promise<Check[]> {
  const { repo, offline } = session;
  const online = (test: () => Promise<unknown>) => (offline ? undefined : test);
  const checks = Promise.all([
    check("HEAD is on origin's default branch", () => checkBranch(repo)),
    check("The working tree is clean", () => checkClean(repo, selectionFile)),
    check("git has left no lock behind", () => checkGitLocks(repo)),
    check("origin is a GitHub repo", () => repo.origin()),
    check(
      "The ledger branch can be pushed",
      online(() => checkPushable(repo)),
    ),
    check(
      "GitHub can be asked about pull requests",
      online(async () => (await session.pulls()).open()),
    ),
    check("The tracker can be written", online(session.preparations)),
    check("claude is signed in and offers RemoteTrigger", service ? online(session.listing) : undefined),
  ]);
  // Where origin cannot be read, the checks above say why.
  const onOrigin = await repo.readOnOrigin(CONFIG_PATHS).catch(() => undefined);
  return [
    ...configChecks((path) => repo.readConfigFile(path), onOrigin && ((path) => onOrigin.get(path))),
    ...(await checks),
  ];
}

export async function passPreflight(session: Session, scope: Scope): Promise<void> {
  refuseIfAny((await preflight(session, scope)).flatMap(({ problems }) => problems));
}
