// Bundles afk into dist/. Each command is a chunk of its own, so that a run loads only what it uses.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { generate } from "./generate.mjs";
import { root } from "./schemas.mjs";

const outdir = process.argv[2] ?? `${root}dist`;
const common = { absWorkingDir: root, bundle: true, format: "esm", platform: "node", target: "node20.19" };

await generate();

/** See src/views/width.ts. */
const lazyWidth = {
  name: "lazy-width",
  setup: (bundle) =>
    bundle.onResolve({ filter: /^string-width$/ }, ({ importer }) =>
      importer.includes("node_modules", root.length) ? { path: `${root}src/views/width.ts` } : undefined,
    ),
};

rmSync(outdir, { recursive: true, force: true });
const { metafile } = await build({
  ...common,
  entryPoints: { afk: "src/cli.ts" },
  outdir,
  splitting: true,
  minify: true,
  metafile: true,
  plugins: [lazyWidth],
  mainFields: ["module", "main"],
  loader: { ".md": "text", ".sh": "text" },
  // write-file-atomic hashes this into the names of its temporary files.
  define: { __filename: "import.meta.url" },
  banner: { js: 'import { createRequire as __cr } from "node:module"; const require = __cr(import.meta.url);' },
});

const packages = new Set(
  Object.keys(metafile.inputs).flatMap((path) => path.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []),
);
const notices = [...packages].sort().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(`${root}${folder}/package.json`, "utf8"));
  const files = readdirSync(root + folder).filter((file) => /^licen[cs]e/i.test(file));
  return [
    `${name} ${version} (${license})`,
    ...files.map((file) => readFileSync(`${root}${folder}/${file}`, "utf8")),
  ].join("\n\n");
});
writeFileSync(`${outdir}/THIRD-PARTY-LICENSES.txt`, notices.join(`\n${"-".repeat(80)}\n`));
