// The demo's world between commands. Its stand-ins live in memory, so they are saved beside the repo.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afkBin, nodeArguments } from "../../test/kit/launch.mjs";
import { quoted, World } from "../../test/kit/world.mjs";

const STATE = "stand-ins.json";

/** Runs afk at the user's own terminal, and resolves to its exit code. */
export async function attached(w, args, cwd = w.repo) {
  const { TERM, NO_COLOR, FORCE_COLOR, LANG } = process.env;
  const env = w.environment({ TERM, NO_COLOR, FORCE_COLOR, LANG });
  const [code] = await once(spawn(process.execPath, nodeArguments(args), { cwd, env, stdio: "inherit" }), "close");
  return code ?? 1;
}

export function save(w) {
  const { tracker, now, service, github } = w;
  const state = { tracker, now, routines: service.routines, labels: github.labels, issues: [...github.issues] };
  w.writeOutside({ [STATE]: JSON.stringify(state) });
}

export async function restore(root) {
  const { tracker, now, routines, labels, issues } = JSON.parse(readFileSync(join(root, STATE), "utf8"));
  const w = await World.open({ root, tracker, now });
  Object.assign(w.service, { routines, created: routines.length });
  Object.assign(w.github, { labels, issues: new Map(issues) });
  return w;
}

/** Writes a script that opens a shell in the repo, where `afk` and `git` reach only the stand-ins. Returns its path. */
export function writeShell(w) {
  const resume = [process.execPath, fileURLToPath(new URL("resume.mjs", import.meta.url)), w.root];
  const path = quoted(`${w.root}/bin`);
  w.writeOutside({
    "bin/afk": `#!/bin/sh\nexport AFK_BIN=${quoted(afkBin())}\nexec ${resume.map(quoted).join(" ")} "$@"\n`,
    shell: `#!/bin/sh
cd ${quoted(w.repo)} || exit
exec env -i HOME=${quoted(w.root)} PATH=${path}:"$PATH" TERM="$TERM" LANG="$LANG" NO_COLOR="$NO_COLOR" \\
  GIT_CONFIG_NOSYSTEM=1 STAND_IN_NOW=${w.now} PS1='afk demo$ ' sh "$@"
`,
  });
  return join(w.root, "shell");
}
