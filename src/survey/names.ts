import { AfkError, refuseIfAny } from "../core/diagnostics.ts";
import { findByName, unknownPrd } from "../model/names.ts";
import { knownPrds } from "../plan/desired.ts";
import type { Existing } from "../plan/existing.ts";

/** The id of a PRD that was named on the command line. */
export function prdNamed(name: string, existing: Existing): string {
  const known = knownPrds(existing);
  const found = findByName(name, known);
  if (!found) throw new AfkError(unknownPrd(name, known));
  return found.id;
}

export function prdsNamed(names: string[], existing: Existing): string[] {
  const known = knownPrds(existing);
  refuseIfAny(names.filter((name) => !findByName(name, known)).map((name) => unknownPrd(name, known)));
  return [...new Set(names.map((name) => prdNamed(name, existing)))];
}
