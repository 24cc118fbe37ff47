import type { Selection } from "../generated/schemas.ts";
import type { Claims } from "./claims.ts";
import { commits } from "./commits.ts";
import { labels } from "./labels.ts";
import { ledger } from "./ledger.ts";

/** The strategies, of which a session has one. */
export const CLAIMS = { ledger, commits, labels } satisfies Record<string, Claims>;

export type ClaimsMode = keyof typeof CLAIMS;

/** Whether the setting `claims` lets afk write to the tracker. */
export const allowsTrackerClaims = ({ claims }: Pick<Selection, "claims">): boolean => claims === "tracker";

/** What the setting `claims` means for a tracker of files. */
export const claimsModeFor = (settings: Pick<Selection, "claims">): ClaimsMode =>
  allowsTrackerClaims(settings) ? "commits" : "ledger";
