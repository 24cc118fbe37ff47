import { readFileSync, statSync } from "node:fs";
import { migratePlan } from "../apply/migrations.ts";
import { AfkError } from "../core/diagnostics.ts";
import { saveOutput } from "../core/folders.ts";
import { shellWord } from "../core/text.ts";
import { isPlan } from "../generated/plan.js";
import type { Plan } from "../generated/schemas.ts";
import { SAVED_PLAN } from "../git/checks.ts";
import { decodeLeniently } from "../git/files.ts";

const MAX_BYTES = 10 * 2 ** 20;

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
      detail: isSelection ? undefined : (error as Error).message,
      fix: isSelection ? "A selection file goes after --file:" : "Save a plan first:",
      command: isSelection ? `afk apply --file ${shellWord(file)}` : "afk plan --out plans/reviewed.afk.json",
    });
  }
}

export function savePlan(file: string, plan: Plan): void {
  const looksLike = (text: string) => SAVED_PLAN.test(text);
  const kind = { noun: "plan", description: "a saved plan", option: "--out", looksLike };
  saveOutput(file, `${JSON.stringify(plan, null, 2)}\n`, kind);
}
