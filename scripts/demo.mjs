// Nights and their mornings, run by the built afk in a throwaway repo.
import { existsSync } from "node:fs";
import { parseArgs } from "node:util";
import { quoted } from "../test/kit/git.mjs";
import { afkBin } from "../test/kit/launch.mjs";
import * as local from "./demo/local.mjs";
import * as routines from "./demo/routines.mjs";
import { writeShell } from "./demo/shell.mjs";
import { heading, narrate } from "./demo/stage.mjs";

const USAGE = `Usage: npm run demo -- [--routines | --actions] [--github]
       npm run demo -- --record

  --routines  a night of cloud routines, in place of two on this machine
  --actions   a night on GitHub Actions, in place of two on this machine
  --github    keep the PRDs in GitHub issues, not in .scratch/
  --record    refresh the example in plans/ from the evening of --routines`;

function refuse(message) {
  console.error(message);
  process.exit(1);
}

function readOptions() {
  const flag = { type: "boolean" };
  try {
    const { values } = parseArgs({
      options: { routines: flag, actions: flag, github: flag, record: flag, help: flag },
    });
    const clash = values.record ? values.github || values.actions : values.routines && values.actions;
    return clash ? refuse(USAGE) : values;
  } catch {
    return refuse(USAGE);
  }
}

const typed = (path) => (/^[\w./-]+$/.test(path) ? path : quoted(path));

async function handOver(w, suggestions) {
  w.save();
  await heading("Your turn");
  narrate("This opens a shell in the demo's repo, with the same stand-ins:");
  console.log(`\n  ${typed(writeShell(w))}\n`);
  const width = Math.max(...Object.keys(suggestions).map(({ length }) => length));
  for (const [command, what] of Object.entries(suggestions)) console.log(`    ${command.padEnd(width)}  ${what}`);
  narrate("Nothing of the demo is still running. To remove its files:");
  console.log(`\n  rm -rf ${typed(w.root)}`);
}

const options = readOptions();
if (options.help) {
  console.log(USAGE);
  process.exit(0);
}
if (!existsSync(afkBin())) refuse("afk is not built yet. Run: npm run build");

let isKept = false;
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(1));
// Its reader, such as `head`, has had enough.
process.stdout.on("error", () => process.exit(1));

// The stand-in for Actions bundles GitHub's parser when it is loaded.
const other = options.actions ? await import("./demo/actions.mjs") : local;
const demo = options.routines || options.record ? routines : other;
const w = await demo.create({ tracker: options.github ? "github" : "markdown", prefix: "afk-demo-" });
process.on("exit", () => (isKept ? w.stop() : w.close()));
try {
  if (options.record) await routines.record(w);
  else await handOver(w, await demo.play(w));
  isKept = !options.record;
} catch (error) {
  refuse(`\nThe demo stops here. ${error.message}`);
}
process.exit();
