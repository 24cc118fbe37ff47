import { existsSync, mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { migratePlan } from "../apply/migrations.ts";
import { AfkError } from "../core/diagnostics.ts";
import { shellWord } from "../core/text.ts";
import { isPlan } from "../generated/plan.js";
import type { Plan } from "../generated/schemas.ts";
import { SAVED_PLAN } from "../git/checks.ts";
import { decodeLeniently } from "../git/files.ts";

const MAX_BYTES = 10 * 2 ** 20;

const reasonOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

function readJson(file: string): unknown {
  if (statSync(file).size > MAX_BYTES) throw new Error("It is larger than 10 MB.");
  return JSON.parse(decodeLeniently(readFileSync(file)));
}

export function readSavedPlan(file: string): Plan {
  try {
    const saved = readJson(file);
    migratePlan(saved);
    if (isPlan(saved)) return saved;
    throw new Error("It is not what this version of afk plan --out writes.");
  } catch (error) {
    const isSelection = /\.ya?ml$/i.test(file);
    throw new AfkError({
      summary: `${file} cannot be read as a saved plan`,
      detail: isSelection ? undefined : reasonOf(error),
      fix: isSelection ? "A selection file goes after --file:" : "Save a plan first:",
      command: isSelection ? `afk apply --file ${shellWord(file)}` : "afk plan --out plans/reviewed.afk.json",
    });
  }
}

/** It replaces an earlier plan, and never any other file. */
export function savePlan(file: string, plan: Plan): void {
  try {
    const old = existsSync(file) ? readFileSync(file, "utf8") : "";
    if (old !== "" && !SAVED_PLAN.test(old)) throw new Error("It exists, and is not a saved plan.");
    mkdirSync(dirname(file), { recursive: true });
    writeFileAtomic.sync(file, `${JSON.stringify(plan, null, 2)}\n`);
  } catch (error) {
    throw new AfkError({
      summary: `The plan was not saved to ${file}`,
      detail: reasonOf(error),
      fix: "Give --out another file.",
    });
  }
}
