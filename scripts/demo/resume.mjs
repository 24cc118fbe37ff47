// A shell in the world that the demo left, with its stand-ins running: resume.mjs FOLDER [the shell's arguments]
import { existsSync } from "node:fs";
import { join } from "node:path";
import { LocalWorld } from "../../test/kit/local.mjs";
import { World } from "../../test/kit/world.mjs";
import { attached } from "./stage.mjs";

const [root, ...args] = process.argv.slice(2);
// Only a world of the local runner keeps its clock in a file.
const w = await (existsSync(join(root, "clock")) ? LocalWorld : World).restore(root);
process.on("exit", () => {
  w.stop();
  // The next shell's clock goes on from here.
  w.advance(process.uptime() / 3600);
  w.save();
});
// Ctrl-C is for the shell and what it runs.
process.on("SIGINT", () => {});
for (const signal of ["SIGHUP", "SIGTERM"]) process.on(signal, () => process.exit(1));
process.exit(await attached(w, "/bin/sh", args, { PS1: "afk demo$ " }));
