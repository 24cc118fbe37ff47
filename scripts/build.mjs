// Bundles afk into dist/. Each command is a chunk of its own, so that a run loads only what it uses.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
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

/** Parts of the sandbox library that afk has no use for, by the name that it imports, and what takes their place. */
const UNUSED_BY_SANDBOX = {
  // Before each command it starts `which` to find the shell, and ripgrep (see src/run/sandbox/runtime.ts).
  // To start a program from afk costs as much as the sandbox itself.
  "which.js": 'import which from "which"; export const whichSync = (name) => which.sync(name, { nothrow: true });',
  "ripgrep.js": "export const ripGrep = async () => [];",
  // Half of its code makes certificates for a proxy that reads TLS traffic, which afk never turns on.
  "node-forge": "export default { pki: {}, asn1: { Class: {}, Type: {} } };",
};
const leanSandbox = {
  name: "lean-sandbox",
  setup(bundle) {
    bundle.onResolve({ filter: /(utils\/(which|ripgrep)\.js|^node-forge)$/ }, ({ path, importer }) =>
      importer.includes("sandbox-runtime") ? { path: basename(path), namespace: "unused" } : undefined,
    );
    bundle.onLoad({ filter: /./, namespace: "unused" }, ({ path }) => ({
      contents: UNUSED_BY_SANDBOX[path],
      resolveDir: root,
    }));
  },
};

/**
 * esbuild makes a chunk for each set of lazy imports that share code, and every chunk slows the start. Where all of
 * them import the session, which nearly every command needs, its modules stay together in one chunk.
 */
const fewerChunks = {
  name: "fewer-chunks",
  setup(bundle) {
    bundle.onResolve({ filter: /^\..*\.ts$/ }, ({ kind, path, resolveDir }) =>
      kind === "dynamic-import" ? { path: relative(root, join(resolveDir, path)), namespace: "lazy" } : undefined,
    );
    bundle.onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => ({
      contents: `import "./src/survey/session.ts"; export * from "./${path}";`,
      resolveDir: root,
    }));
  },
};

rmSync(outdir, { recursive: true, force: true });
const { metafile } = await build({
  ...common,
  entryPoints: { afk: "src/cli.ts" },
  outdir,
  splitting: true,
  minify: true,
  metafile: true,
  plugins: [lazyWidth, leanSandbox, fewerChunks],
  // Its build for Node is CommonJS, which loads slower and cannot be trimmed.
  alias: { yaml: `${root}node_modules/yaml/browser/index.js` },
  mainFields: ["module", "main"],
  loader: { ".md": "text", ".sh": "text" },
  // write-file-atomic hashes this into the names of its temporary files.
  define: { __filename: "import.meta.url" },
  banner: { js: 'import { createRequire as __cr } from "node:module"; const require = __cr(import.meta.url);' },
});

const packages = new Set(
  Object.keys(metafile.inputs).flatMap((path) => path.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []),
);
const libraries = [...packages].sort().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(`${root}${folder}/package.json`, "utf8"));
  return { folder, name, version, license };
});
const notices = libraries.map(({ folder, name, version, license }) => {
  const files = readdirSync(root + folder).filter((file) => /^licen[cs]e/i.test(file));
  return [
    `${name} ${version} (${license})`,
    ...files.map((file) => readFileSync(`${root}${folder}/${file}`, "utf8")),
  ].join("\n\n");
});
writeFileSync(`${outdir}/THIRD-PARTY-LICENSES.txt`, notices.join(`\n${"-".repeat(80)}\n`));

// `npm audit` cannot see bundled libraries. Scanners read this list, which is a CycloneDX bill of materials.
const components = new Map(
  libraries.map(({ name, version, license }) => {
    const purl = `pkg:npm/${name.replace("@", "%40")}@${version}`;
    return [purl, { type: "library", name, version, purl, licenses: [{ expression: license }] }];
  }),
);
const bom = { bomFormat: "CycloneDX", specVersion: "1.5", version: 1, components: [...components.values()] };
writeFileSync(`${outdir}/bom.json`, `${JSON.stringify(bom, null, 2)}\n`);

// The sandbox library looks for its helpers beside the bundle.
for (const helper of ["seccomp/x64", "seccomp/arm64", "java-proxy-agent/srt-proxy-agent.jar"])
  cpSync(`${root}node_modules/@anthropic-ai/sandbox-runtime/vendor/${helper}`, `${outdir}/vendor/${helper}`, {
    recursive: true,
  });
