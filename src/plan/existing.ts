import type { LedgerState } from "../ledger/ledger.ts";
import type { Prd } from "../model/prd.ts";
import type { Pull } from "../model/pull.ts";
import type { Routine } from "../runners/routines/routines.ts";

/** A change that afk began on a PRD and has not seen to its end. */
export interface Intent {
  prd: string;
  /** How the routine that it was creating is recognised. */
  uuid?: string;
}

export interface Account {
  /** The service's list, and the routines that were asked for by id. */
  routines: Routine[];
  /** The ids that answered 404. */
  gone: string[];
  cutShort: boolean;
}

/** The world as it was read. */
export interface Existing extends LedgerState {
  prds: Prd[];
  /** Each PRD's open integration PR. */
  openPrs: Map<string, Pull>;
  intents: Intent[];
  /** Undefined where the service was not asked. */
  account?: Account;
}
