import { sentence } from "../core/text.ts";
import type { Reason, Warning } from "../generated/schemas.ts";
import { definitions, wrap } from "./layout.ts";
import { paint } from "./style.ts";

export const renderNotes = (notes: string[]): string[] =>
  notes.flatMap((note) => wrap(note, `${paint("cyan", "Note:")} `));

export const renderTerms = (terms: Record<string, string> = {}): string[] =>
  definitions(Object.entries(terms).map(([name, text]) => [paint("cyan", name), text]));

/** What --offline left unread. */
export const renderUnchecked = (unchecked: string[]): string[] =>
  unchecked.length === 0 ? [] : [paint("yellow", "Not checked:"), ...unchecked.flatMap((item) => wrap(item, "  - "))];

export function renderWarning(warning: Warning | Reason, first: string, margin: string): string[] {
  const { code, message, fix } = warning;
  const where = "where" in warning ? warning.where : "";
  const place = message.includes(where) || fix.includes(where) ? [] : [`${margin}In ${where}`];
  return [...wrap(`${sentence(message)} (${code})`, first, margin), ...place, ...wrap(fix, `${margin}Fix: `)];
}
