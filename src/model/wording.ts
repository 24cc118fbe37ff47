// Whether a person has rewritten a PRD or a slice.
import { fingerprintOf, type Slice } from "./prd.ts";

/** A fingerprint that stays the same after a ticked box, a new state or a comment. */
export function wordingOf(of: Pick<Slice, "title" | "text" | "wording" | "stateSpan">): string {
  const { title, wording: text = of.text, stateSpan: { start = 0, end = 0 } = {} } = of;
  const [body = ""] = (text.slice(0, start) + text.slice(end)).split(/^#+ Comments\s*$/im);
  const words = body.replace(/^\W*(?:status|labels?|triage)\W*:.*/gim, "").replace(/\[[ xX]\]/g, "");
  return fingerprintOf({ title, text: words });
}
