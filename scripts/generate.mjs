// Makes src/generated/ from schemas/: the TypeScript types, and the validators of the files that afk reads.
import { mkdirSync, writeFileSync } from "node:fs";
import standalone from "ajv/dist/standalone/index.js";
import { build } from "esbuild";
import { compile } from "json-schema-to-typescript";
import { writeChoices } from "./choices.mjs";
import { loadSchemas, root, schemas } from "./schemas.mjs";

const folder = `${root}src/generated`;

/** Each validator's name, with that of its schema. */
const VALIDATED = {
  isSelectionFile: "selection",
  isSettingsFile: "settings",
  isLocalRequest: "local",
  isPlan: "plan",
  isRecord: "record",
};

const titleOf = (id) => schemas.find(({ $id }) => $id === id).title;

export async function generate() {
  await writeChoices();
  mkdirSync(folder, { recursive: true });
  const documents = schemas.filter((schema) => schema.type).map((schema) => ({ $ref: schema.$id }));
  const options = { cwd: `${root}schemas/`, bannerComment: "", ignoreMinAndMaxItems: true };
  writeFileSync(`${folder}/schemas.ts`, await compile({ anyOf: documents }, "AfkDocument", options));

  // Compiled here because compiling at start-up costs more than the rest of a plan. A command loads only those it needs.
  const ajv = loadSchemas({ code: { source: true, esm: true } });
  for (const [name, file] of Object.entries(VALIDATED)) {
    const id = `${file}.schema.json`;
    const type = `import("ajv").ValidateFunction<import("./schemas.ts").${titleOf(id)}>`;
    writeFileSync(`${folder}/${file}.d.ts`, `export const ${name}: ${type};\n`);
    const stdin = { contents: standalone(ajv, { [name]: id }), resolveDir: root };
    await build({ stdin, bundle: true, format: "esm", platform: "node", outfile: `${folder}/${file}.js` });
  }
}
