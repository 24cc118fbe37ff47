// The JSON Schemas, and the validators that ajv makes of them.
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import Ajv from "ajv";

export const root = fileURLToPath(new URL("..", import.meta.url));

export const schemas = readdirSync(`${root}schemas`).map((name) =>
  JSON.parse(readFileSync(`${root}schemas/${name}`, "utf8")),
);

export const loadSchemas = (options) => new Ajv({ schemas, allErrors: true, allowUnionTypes: true, ...options });
