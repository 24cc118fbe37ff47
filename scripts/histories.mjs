// The long run of the model-based test. It is bundled first, which makes it several times as fast as under vitest.
//   npm run histories                        histories 0 to 4,999 on each tracker, then every sweep
//   npm run histories FIRST COUNT            these histories
//   npm run histories sweeps [FIRST COUNT]   every sweep, or those of these scenes
// The last two may end with `markdown` or `github`, for that tracker alone.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const given = process.argv.slice(2);
if (!/^((sweeps|(sweeps )?\d+ \d+)( markdown| github)?)?$/.test(given.join(" "))) {
  console.error("Give the first history and a count, as in: npm run histories 341 1");
  process.exit(1);
}

const folder = mkdtempSync(join(tmpdir(), "afk-histories-"));
const kit = new URL("../test/kit/", import.meta.url);
const outfile = join(folder, "play.mjs");
await build({
  entryPoints: [fileURLToPath(new URL("../test/histories/play.mjs", import.meta.url))],
  outfile,
  bundle: true,
  format: "esm",
  platform: "node",
  mainFields: ["module", "main"],
  loader: { ".md": "text", ".sh": "text" },
  // The stand-in GitHub finds GraphQL and its schema from where its own file lies.
  define: { "import.meta.url": JSON.stringify(kit.href), "import.meta.dirname": JSON.stringify(fileURLToPath(kit)) },
  banner: { js: 'import { createRequire as __cr } from "node:module"; const require = __cr(import.meta.url);' },
});

const parts = given.length > 0 ? [given] : [["0", "5000"], ["sweeps"]];
const failed = parts.filter(
  (part) => spawnSync(process.execPath, [outfile, ...part], { stdio: "inherit" }).status !== 0,
);
rmSync(folder, { recursive: true });
if (failed.length === 0) console.log("No violation.");
else process.exitCode = 1;
