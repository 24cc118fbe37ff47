import { existsSync, writeFileSync } from "node:fs";
import { takeSignals } from "../../core/signals.ts";
import type { LocalRequest } from "../../generated/schemas.ts";
import { rehearse } from "../../work/rehearse.ts";
import { cacheFolder, digest, repoKey, stateFolder, writeIn } from "./folders.ts";
import { thisProcess } from "./locks.ts";
import { prune } from "./prune.ts";
import { canonical, isOnDemand } from "./rules.ts";
import type { LocalContext } from "./runner.ts";
import { requireOriginUnasked } from "./unattended.ts";

/** Tries `install` and `check` in a fresh clone, unless they have passed with these settings before. */
export async function rehearseOnce(requests: LocalRequest[], { repo, clock, terminal }: LocalContext): Promise<void> {
  if (terminal.interactive && !requests.every(isOnDemand)) await requireOriginUnasked(repo);
  for (const request of requests) {
    const { install, check, sandbox } = request.settings;
    const passed = stateFolder(
      "rehearsed",
      `${repoKey(request.repoUrl)}-${digest(`${canonical({ install, check, sandbox })}`)}`,
    );
    // `afk run` begins with the same two commands, in front of its user.
    if (isOnDemand(request) || !(install || check) || existsSync(passed)) continue;
    prune(clock.now());
    // Ctrl-C ends it in good order, so that no clone is left.
    const stop = new AbortController();
    const giveBack = takeSignals(() => stop.abort());
    await rehearse(request.settings, {
      signal: stop.signal,
      folder: stateFolder("rehearsals", thisProcess()),
      cache: cacheFolder(request.repoUrl),
      hidden: [stateFolder()],
      repo,
      clock,
      progress: (line) => terminal.progress(`Rehearsal: ${line}`),
    }).finally(giveBack);
    writeIn(stateFolder("rehearsed"), () => writeFileSync(passed, ""));
  }
}
