import { unlistedPrd } from "../model/prd.ts";
import type { Claims } from "./claims.ts";

/** A claim is a label on the PRD's issue. */
export const labels: Claims = {
  inTracker: true,
  shared: true,
  // A closed issue is not listed, but keeps its labels.
  claimant: (id, parent) => parent ?? unlistedPrd(id),
  isTaken: async (tracker, id) => (await tracker.claimOf(unlistedPrd(id))) === "in-progress",
};
