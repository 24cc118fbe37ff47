// The long run of the model-based test: `npm run histories [COUNT]`. Half of the histories go to each tracker.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const total = Number(process.argv[2] ?? 10_000);
if (!(total > 0 && total % 2 === 0)) {
  console.error("Give an even number of histories, as in: npm run histories 2000");
  process.exit(1);
}

const { status } = spawnSync("npx", ["vitest", "run", "test/histories"], {
  cwd: fileURLToPath(new URL("..", import.meta.url)),
  env: { ...process.env, AFK_SKIP_BUILD: "1", AFK_HISTORIES: String(total / 2) },
  stdio: "inherit",
});
if (status === 0) console.log(`${total} histories and every sweep: no violation.`);
process.exitCode = status ?? 1;
