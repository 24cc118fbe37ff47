import type { Claims } from "../claims/claims.ts";
import type { RunnerName } from "../generated/schemas.ts";
import type { Delivered } from "../history/record.ts";
import type { LedgerState } from "../ledger/ledger.ts";
import type { Prd } from "../model/prd.ts";
import type { Pull } from "../model/pull.ts";
import type { Trigger } from "../runners/runner.ts";

/** A change that afk began on a PRD and has not seen to its end. */
export interface Intent {
  prd: string;
  /** The key of the trigger that it was creating. */
  uuid?: string;
}

/** The triggers that the user's runners hold, such as the routines of their account. */
export interface KnownTriggers {
  /** The runners that answered. Nothing is known of the triggers of any other. */
  asked: RunnerName[];
  /** Their lists, and the triggers that were asked for by id. */
  triggers: Trigger[];
  /** The ids that they do not have. */
  gone: string[];
  cutShort: boolean;
}

export const UNASKED: KnownTriggers = { asked: [], triggers: [], gone: [], cutShort: false };

/** The world as it was read. */
export interface Existing extends LedgerState {
  prds: Prd[];
  /** Whether the tracker was read as origin has it now, so that a PRD that it lacks is closed. */
  isCurrent: boolean;
  claims: Claims;
  /** `base` and `branch` of afk.yaml. */
  naming?: { base?: string; branch?: string };
  /** Each PRD's open integration PR. */
  openPrs: Map<string, Pull>;
  /** Undefined where GitHub was not asked. */
  delivered?: Delivered;
  intents: Intent[];
  account: KnownTriggers;
}
