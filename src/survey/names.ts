import { AfkError, refuseIfAny } from "../core/diagnostics.ts";
import { findByName, unknownPrd } from "../model/names.ts";
import { knownPrds } from "../plan/desired.ts";
import type { Existing } from "../plan/existing.ts";

/** The PRDs that a person can name: those of the tracker and the ledger, and those that only a trigger still knows. */
function nameable(existing: Existing): { id: string; folder?: string }[] {
  const known = knownPrds(existing);
  const armed = existing.account.triggers.flatMap(({ prd }) => (prd && !findByName(prd, known) ? { id: prd } : []));
  return [...known, ...armed];
}

/** The id of a PRD that was named on the command line. */
export function prdNamed(name: string, existing: Existing): string {
  const known = nameable(existing);
  const found = findByName(name, known);
  if (!found) throw new AfkError(unknownPrd(name, known));
  return found.id;
}

export function prdsNamed(names: string[], existing: Existing): string[] {
  const known = nameable(existing);
  refuseIfAny(names.filter((name) => !findByName(name, known)).map((name) => unknownPrd(name, known)));
  return [...new Set(names.map((name) => prdNamed(name, existing)))];
}
