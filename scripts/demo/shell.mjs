// The scripts with which a person goes on in the demo's world after the demo.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { quoted } from "../../test/kit/git.mjs";
import { nodeArguments } from "../../test/kit/launch.mjs";

/** A shell script that runs node with these arguments, and then its own. */
export const nodeScript = (...args) => `#!/bin/sh\nexec ${[process.execPath, ...args].map(quoted).join(" ")} "$@"\n`;

export const besideDemo = (name) => fileURLToPath(new URL(name, import.meta.url));

/** Writes a script that opens a shell in the repo, where `afk` and `git` reach only the stand-ins. Returns its path. */
export function writeShell(w) {
  w.writeOutside({ "bin/afk": nodeScript(...nodeArguments([])), shell: nodeScript(besideDemo("resume.mjs"), w.root) });
  return join(w.root, "shell");
}
