// Writes the names in the registries of src/ into the enums of schemas/, so that a back end is named in one place.
import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { findNodeAtLocation, parseTree } from "jsonc-parser";
import { root, schemas } from "./schemas.mjs";

/** Each registry's file and name, and the schemas that list its keys, with the path to the enum's holder. */
const REGISTRIES = [
  ["src/run/agents/registry.ts", "AGENTS", { local: "definitions/LocalSettings/properties/agent/anyOf/0" }],
  ["src/runners/index.ts", "OWN_RUN_RUNNERS", { local: "properties/runner" }],
  ["src/runners/index.ts", "RUNNERS", { common: "definitions/RunnerName", selection: "properties/runner" }],
  [
    "src/trackers/index.ts",
    "TRACKERS",
    { settings: "properties/tracker", local: "definitions/LocalSettings/properties/tracker" },
  ],
];

/** What a back end loads on demand may need src/generated/, which is made from the schemas afterwards. */
const withoutLazyImports = {
  name: "without-lazy-imports",
  setup: (bundle) =>
    bundle.onResolve({ filter: /./ }, ({ kind }) => (kind === "dynamic-import" ? { external: true } : undefined)),
};

async function keysOf(file, name) {
  const { outputFiles } = await build({
    ...{ absWorkingDir: root, entryPoints: [file], bundle: true, format: "esm", platform: "node", write: false },
    ...{ mainFields: ["module", "main"], loader: { ".md": "text", ".sh": "text" }, plugins: [withoutLazyImports] },
    banner: { js: `const require = process.getBuiltinModule("node:module").createRequire(${JSON.stringify(root)});` },
  });
  const { [name]: registry } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
  return Array.isArray(registry) ? registry : Object.keys(registry);
}

function writeEnum(id, pointer, names) {
  const schema = schemas.find(({ $id }) => $id === id);
  const path = pointer.split("/").map((key) => (/^\d+$/.test(key) ? Number(key) : key));
  const holder = path.reduce((parent, key) => parent[key], schema);
  if (holder.enum.join() === names.join()) return;
  holder.enum = names;
  const text = readFileSync(`${root}schemas/${id}`, "utf8");
  const { offset, length } = findNodeAtLocation(parseTree(text), [...path, "enum"]);
  const list = `[${names.map((name) => JSON.stringify(name)).join(", ")}]`;
  writeFileSync(`${root}schemas/${id}`, text.slice(0, offset) + list + text.slice(offset + length));
}

export async function writeChoices() {
  for (const [file, name, enums] of REGISTRIES) {
    const names = await keysOf(file, name);
    for (const [schema, pointer] of Object.entries(enums)) writeEnum(`${schema}.schema.json`, pointer, names);
  }
}
