// Joins the files of dist/ into one script for quick-start.cjs, because Node 20 cannot keep compiled ES modules.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { afkBin } from "./launch.mjs";

/** Vitest calls this before the tests, and what it returns after them. */
export async function setup() {
  const folder = mkdtempSync(join(process.env.STAND_IN_MEMORY ?? tmpdir(), "afk-bundle-"));
  process.env.STAND_IN_BUNDLE = join(folder, "afk.js");
  await build({
    stdin: { contents: `import ${JSON.stringify(afkBin())};`, resolveDir: folder },
    outfile: process.env.STAND_IN_BUNDLE,
    bundle: true,
    minify: true,
    format: "cjs",
    platform: "node",
    supported: { "dynamic-import": false },
    define: { "import.meta.url": JSON.stringify(pathToFileURL(afkBin())) },
    banner: { js: '(function (require) { "use strict";' },
    footer: { js: "})" },
  });
  return () => rmSync(folder, { recursive: true });
}
