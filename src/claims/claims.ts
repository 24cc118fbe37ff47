// A claim keeps a second booking off a PRD. Every booking has its ledger entry, and may have a claim in the tracker too.
import type { Check } from "../generated/schemas.ts";
import type { Repo } from "../git/repo.ts";
import type { Prd } from "../model/prd.ts";
import type { Tracker } from "../trackers/tracker.ts";

/** One place in which claims are kept. */
export interface Claims {
  /** Whether afk writes claims, results and answers to the tracker. If not, it reads the tracker from origin. */
  inTracker: boolean;
  /**
   * Whether the tracker is a service. There everyone sees a claim at once, a claim does not say whose it is, a worker
   * may take it without touching the ledger, and each PRD costs requests.
   */
  shared: boolean;
  /** The PRD to take a claim off, if it can have one. `parent` is undefined where the tracker no longer lists it. */
  claimant(id: string, parent: Prd | undefined): Prd | undefined;
  /** Whether a worker has taken the claim just now, which the ledger may not show. */
  isTaken?(tracker: Tracker, id: string): Promise<boolean>;
  /** How the tracker in the checkout differs from the one that a run gets. `folders` hold the tracker's files. */
  notesOnCheckout?(repo: Repo, folders: string[]): Promise<string[]>;
  /** Set where a claim is a commit in the user's checkout. */
  checkout?: CheckoutRules;
}

export interface CheckoutRules {
  /** The pre-flight checks before a booking. */
  checks(repo: Repo, selectionFile: string): Promise<Check[]>;
  /** Throws unless a result or an answer can be committed now. */
  requireEditable(repo: Repo): Promise<void>;
  /** After a cancel: where claims may be left, if another branch is checked out. */
  notesAfterCancel(repo: Repo): Promise<string[]>;
}
