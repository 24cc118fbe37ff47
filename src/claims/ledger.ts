import type { Claims } from "./claims.ts";

/** The ledger entry is the only claim. */
export const ledger: Claims = {
  inTracker: false,
  shared: false,
  claimant: () => undefined,
  notesOnCheckout: async (repo, folders) =>
    (await Promise.all(folders.map(repo.noteOnDifference))).flatMap((note) => note ?? []),
};
