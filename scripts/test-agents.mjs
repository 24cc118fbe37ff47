// Runs test/agents/ against pinned copies of the real claude, codex and openspec, sealed: in a network namespace that has
// only loopback, with an empty environment and an empty home. Arguments go to vitest, unless the first is a .mjs script,
// such as a benchmark, which is then run in its place.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import which from "which";
import { root } from "./schemas.mjs";

const CLAUDE = "2.1.358";
const CODEX = "0.177.4";
const OPENSPEC = "1.13.2";
const SYSTEM_PATH = "/usr/bin:/bin:/usr/sbin:/sbin";

/** They take about 750 MB, so they are kept between runs, outside the checkout. */
function install(name, packages, programsIn) {
  const cache = process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache");
  const folder = join(cache, "afk-test-agents", name);
  if (existsSync(folder)) return join(folder, "bin");
  mkdirSync(dirname(folder), { recursive: true });
  const draft = mkdtempSync(`${folder}-`);
  execFileSync("npm", ["install", `--prefix=${draft}`, "--ignore-scripts", "--no-audit", "--no-fund", ...packages], {
    stdio: "inherit",
  });
  mkdirSync(join(draft, "bin"));
  for (const path of programsIn(join(draft, "node_modules")))
    symlinkSync(`../node_modules/${path}`, join(draft, "bin", basename(path)));
  renameSync(draft, folder);
  return join(folder, "bin");
}

/** claude's install script only picks the binary for this system. */
const nativeClaude = (modules) =>
  `@anthropic-ai/${readdirSync(join(modules, "@anthropic-ai")).find((name) => name.includes("-linux-"))}/claude`;

const missing = ["unshare", "ip", "bwrap", "socat", "rg"].filter(
  (tool) => !which.sync(tool, { nothrow: true, path: SYSTEM_PATH }),
);
if (missing.length > 0) {
  console.error(`Missing ${missing.join(", ")}. These tests need Linux with bubblewrap, socat, ripgrep and iproute2.`);
  process.exit(1);
}

const agents = install(
  `claude-${CLAUDE}-codex-${CODEX}`,
  [`@anthropic-ai/claude-code@${CLAUDE}`, `@openai/codex@${CODEX}`],
  (modules) => [nativeClaude(modules), ".bin/codex"],
);
const openspec = install(`openspec-${OPENSPEC}`, [`@fission-ai/openspec@${OPENSPEC}`], () => [".bin/openspec"]);
const home = mkdtempSync(join(tmpdir(), "afk-sealed-"));
const namespace = process.getuid() === 0 ? ["--net"] : ["--net", "--map-root-user"];
const args = process.argv.slice(2);
const vitest = ["node_modules/vitest/vitest.mjs", "run", "--config=vitest.agents.js"];
const script = args[0]?.endsWith(".mjs") ? args : [...vitest, ...args];
const { status } = spawnSync(
  "unshare",
  [...namespace, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", process.execPath, ...script],
  {
    cwd: root,
    stdio: "inherit",
    env: {
      HOME: home,
      LANG: "C.UTF-8",
      NO_COLOR: process.env.NO_COLOR,
      PATH: `${agents}:${openspec}:${dirname(process.execPath)}:${SYSTEM_PATH}`,
      AFK_AGENTS: agents,
      AFK_SKIP_BUILD: process.env.AFK_SKIP_BUILD,
    },
  },
);
rmSync(home, { recursive: true, force: true });
process.exitCode = status ?? 1;
