// What is tried in a fresh clone in the evening.
import { existsSync, writeFileSync } from "node:fs";
import { digest } from "../../core/digest.ts";
import { writeIn } from "../../core/folders.ts";
import type { LocalRequest, LocalSettings } from "../../generated/schemas.ts";
import { requireCommandIn } from "../../run/agents/command.ts";
import { liveCall } from "../../run/agents/live-call.ts";
import { type Afterwards, rehearse } from "../../run/rehearse.ts";
import { withEmptySandbox } from "../../run/sandbox/probe.ts";
import type { OwnRunEnvironment } from "../module.ts";
import { repoKey, stateFolder } from "./folders.ts";
import { requireOriginUnasked } from "./lapses.ts";
import { canonical, isOnDemand } from "./rules.ts";
import { inScratch } from "./scratch.ts";

async function inFreshClone(
  settings: LocalSettings,
  { repo, clock, terminal }: OwnRunEnvironment,
  afterwards?: Afterwards,
) {
  const logFolder = stateFolder("rehearsed", repoKey((await repo.origin()).url));
  const progress = (line: string) => terminal.progress(`Rehearsal: ${line}`);
  await inScratch("The rehearsal", { repo, clock, progress }, (ports) =>
    rehearse(settings, { ...ports, logFolder }, afterwards),
  );
}

/** Tries `install` and `check`, and looks for the commands of agent and inspector, unless these settings have passed before. */
export async function rehearseOnce(requests: LocalRequest[], context: OwnRunEnvironment): Promise<void> {
  // `afk run` begins with the same commands, in front of its user.
  const booked = requests.filter((request) => !isOnDemand(request));
  if (context.terminal.interactive && booked.length > 0) await requireOriginUnasked(context.repo);
  // A run with `mend` is there to make a failing check pass.
  for (const { settings, repoUrl } of booked.filter(({ mend }) => !mend)) {
    const { agent, inspector, install, check, sandbox, env, copy } = settings;
    const commands = [agent, inspector].filter((each) => Array.isArray(each));
    // What passed under afk 0.2 could read the user's home, so it is tried again.
    const tried = digest(`${canonical({ commands, install, check, sandbox, env, copy, isHomeHidden: true })}`);
    const passed = stateFolder("rehearsed", `${repoKey(repoUrl)}-${tried}`);
    if (existsSync(passed)) continue;
    const findCommands: Afterwards = async (made) => {
      for (const command of commands) await requireCommandIn(made, command);
    };
    await inFreshClone(settings, context, commands.length > 0 ? findCommands : undefined);
    writeIn(stateFolder("rehearsed"), () => writeFileSync(passed, ""));
  }
}

/** A command may be a file of the repo or one of its packages, so it is called in a clone. */
export function callAgent(settings: LocalSettings, context: OwnRunEnvironment): Promise<unknown> {
  const call: Afterwards = (sandbox, signal) => liveCall(settings, sandbox, signal);
  return Array.isArray(settings.agent)
    ? inFreshClone({ ...settings, check: null }, context, call)
    : withEmptySandbox(settings.sandbox, call);
}
