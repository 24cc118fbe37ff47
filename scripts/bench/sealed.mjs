// The measure that needs the real claude, which runs only where it can reach no service.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { root } from "../schemas.mjs";

const INSTALLED = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "afk-test-agents");

export function relay() {
  if (!existsSync(INSTALLED)) {
    console.error("relay is skipped: it needs the copy of claude that `npm run test:agents` installs.");
    return [];
  }
  const args = [`${root}scripts/test-agents.mjs`, "scripts/bench/relay.mjs"];
  const printed = execFileSync(process.execPath, args, { encoding: "utf8", stdio: "pipe" });
  return JSON.parse(printed.trimEnd().split("\n").at(-1));
}
