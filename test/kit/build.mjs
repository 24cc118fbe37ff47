// The command tests run the built afk, so every test run starts with a build.
import { execFileSync } from "node:child_process";

export default function build() {
  if (!process.env.AFK_SKIP_BUILD) execFileSync(process.execPath, ["scripts/build.mjs"], { stdio: "inherit" });
}
