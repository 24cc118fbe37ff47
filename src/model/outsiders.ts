// Somebody with no rights in the repo can still edit their own issue. So a booking approves its text as it was then.
import type { Prd, Slice } from "./prd.ts";

/** By the id of a PRD or a slice, the digest of the text that an outsider has written there. */
export type Outsiders = Record<string, string>;

/** The ids whose outsider's text is new, or is not the approved one. */
export const unapprovedIn = (now: Outsiders = {}, approved: Outsiders = {}): string[] =>
  Object.keys(now).filter((id) => now[id] !== approved[id]);

/** The PRD with no word of an unapproved text in it. Such a slice is not ready, and such a PRD has a problem. */
export function approvedOnly(prd: Prd, approved: Outsiders | undefined): Prd {
  const ids = unapprovedIn(prd.outsiders, approved);
  if (ids.length === 0) return prd;
  const withheld = (slice: Slice): Slice =>
    ids.includes(slice.id)
      ? {
          ...slice,
          title: `#${slice.id}, by an outsider and not approved as it is now`,
          text: "",
          wording: undefined,
          ready: false,
        }
      : slice;
  const slices = prd.slices.map(withheld);
  const isOver = ids.includes(prd.id) || (prd.slices.some(({ ready }) => ready) && !slices.some(({ ready }) => ready));
  const problem = {
    code: "not-tracking" as const,
    message: `An outsider has written or changed #${ids.join(", #")} since the booking was approved`,
    fix: "Read it, and book it again",
  };
  return {
    ...prd,
    ...(ids.includes(prd.id) && { title: `#${prd.id}`, text: "" }),
    slices,
    problems: isOver ? [problem, ...prd.problems] : prd.problems,
  };
}
