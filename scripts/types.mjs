// Writes the TypeScript types of the schemas. With --check, fails where the committed ones differ.
import { readFileSync, writeFileSync } from "node:fs";
import { compile } from "json-schema-to-typescript";
import { root, schemas } from "./schemas.mjs";

const target = `${root}src/generated/schemas.ts`;
const documents = schemas.filter((schema) => schema.type).map((schema) => ({ $ref: schema.$id }));
const types = await compile({ anyOf: documents }, "AfkDocument", {
  cwd: `${root}schemas/`,
  bannerComment: "// Generated from schemas/ by `npm run types`. Do not edit.",
  ignoreMinAndMaxItems: true,
  style: { printWidth: 120, bracketSpacing: true },
});

if (!process.argv.includes("--check")) writeFileSync(target, types);
else if (readFileSync(target, "utf8") !== types) {
  console.error("src/generated/schemas.ts differs from schemas/. Run: npm run types");
  process.exitCode = 1;
}
