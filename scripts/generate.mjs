// Makes src/generated/ from schemas/: the TypeScript types, and the validators of the files that afk reads.
import { mkdirSync, writeFileSync } from "node:fs";
import standalone from "ajv/dist/standalone/index.js";
import { build } from "esbuild";
import { compile } from "json-schema-to-typescript";
import { loadSchemas, root, schemas } from "./schemas.mjs";

const folder = `${root}src/generated`;

/** Each validator's name, with its schema. */
const VALIDATED = {
  isSelectionFile: "selection.schema.json",
  isSettingsFile: "settings.schema.json",
  isLocalRequest: "local.schema.json",
  isPlan: "plan.schema.json",
  isRecord: "record.schema.json",
};

const titleOf = (id) => schemas.find(({ $id }) => $id === id).title;

export async function generate() {
  mkdirSync(folder, { recursive: true });
  const documents = schemas.filter((schema) => schema.type).map((schema) => ({ $ref: schema.$id }));
  const options = { cwd: `${root}schemas/`, bannerComment: "", ignoreMinAndMaxItems: true };
  writeFileSync(`${folder}/schemas.ts`, await compile({ anyOf: documents }, "AfkDocument", options));

  const declarations = Object.entries(VALIDATED).map(
    ([name, id]) => `export const ${name}: import("ajv").ValidateFunction<import("./schemas.ts").${titleOf(id)}>;\n`,
  );
  writeFileSync(`${folder}/validators.d.ts`, declarations.join(""));

  // Compiled here because compiling at start-up costs more than the rest of a plan.
  const contents = standalone(loadSchemas({ code: { source: true, esm: true } }), VALIDATED);
  const outfile = `${folder}/validators.js`;
  await build({ stdin: { contents, resolveDir: root }, bundle: true, format: "esm", platform: "node", outfile });
}
