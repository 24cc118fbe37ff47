import { refuseIfAny } from "../core/diagnostics.ts";
import { findByName, type Named, unknownPrd } from "../model/names.ts";
import { knownPrds } from "../plan/desired.ts";
import type { Existing } from "../plan/existing.ts";

/** The PRDs that a person can name: those of the tracker and the ledger, and those that only a trigger still knows. */
function nameable(existing: Existing): Named[] {
  const known = knownPrds(existing);
  const armed = existing.account.triggers.flatMap(({ prd }) => (prd && !findByName(prd, known) ? { id: prd } : []));
  return [...known, ...armed];
}

/** The ids of the PRDs that were named on the command line. */
export function prdsNamed(names: string[], existing: Existing): string[] {
  const known = nameable(existing);
  refuseIfAny(names.filter((name) => !findByName(name, known)).map((name) => unknownPrd(name, known)));
  return [...new Set(names.flatMap((name) => findByName(name, known)?.id ?? []))];
}

export const prdNamed = (name: string, existing: Existing): string => prdsNamed([name], existing)[0] as string;
