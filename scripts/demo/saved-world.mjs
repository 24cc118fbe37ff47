// The demo's world after the demo. Its stand-ins live in memory, so they are saved beside the repo.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { quoted } from "../../test/kit/git.mjs";
import { nodeArguments } from "../../test/kit/launch.mjs";
import { LocalWorld } from "../../test/kit/local.mjs";
import { World } from "../../test/kit/world.mjs";

const STATE = "stand-ins.json";

/** A shell script that runs node with these arguments, and then its own. */
export const nodeScript = (...args) => `#!/bin/sh\nexec ${[process.execPath, ...args].map(quoted).join(" ")} "$@"\n`;

export const besideDemo = (name) => fileURLToPath(new URL(name, import.meta.url));

export function save(w) {
  const { tracker, now, service, github } = w;
  const standIns = { routines: service.routines, labels: github.labels, issues: [...github.issues] };
  w.writeOutside({ [STATE]: JSON.stringify({ isLocal: w instanceof LocalWorld, tracker, now, ...standIns }) });
}

export async function restore(root) {
  const { isLocal, tracker, now, routines, labels, issues } = JSON.parse(readFileSync(join(root, STATE), "utf8"));
  const w = await (isLocal ? LocalWorld : World).open({ root, tracker, now });
  Object.assign(w.service, { routines, created: routines.length });
  Object.assign(w.github, { labels, issues: new Map(issues) });
  return w;
}

/** Writes a script that opens a shell in the repo, where `afk` and `git` reach only the stand-ins. Returns its path. */
export function writeShell(w) {
  w.writeOutside({ "bin/afk": nodeScript(...nodeArguments([])), shell: nodeScript(besideDemo("resume.mjs"), w.root) });
  return join(w.root, "shell");
}
