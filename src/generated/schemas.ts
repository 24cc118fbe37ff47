// Generated from schemas/ by `npm run types`. Do not edit.

export type AfkDocument =
  DoctorReport | InitReport | Plan | QueueReport | ApplyRecord | Result | SelectionFile | StatusReport;
/**
 * The date of the evening.
 */
export type NightDate = string;
/**
 * UTC, to the second.
 */
export type Instant = string;
/**
 * How the slice is checked; null where it has no tag.
 */
export type VerifyAfter = "ci" | "local-run" | "staging" | null;
export type Change = Create | Revision | Cancel;
export type Drift =
  | "routine-gone"
  | "routine-off"
  | "routine-retimed"
  | "routine-edited"
  | "connectors-attached"
  | "entry-released"
  | "row-missing"
  | "claim-missing";

/**
 * What `afk doctor --json` prints.
 */
export interface DoctorReport {
  format: "afk-doctor";
  version: 1;
  ok: boolean;
  checks: Check[];
}
export interface Check {
  name: string;
  result: "passed" | "failed" | "skipped";
  problems: Diagnostic[];
}
export interface Diagnostic {
  summary: string;
  detail?: string;
  /**
   * What another program said, word for word.
   */
  output?: string;
  fix?: string;
  /**
   * A command that applies the fix.
   */
  command?: string;
  source?: {
    file: string;
    line: number;
    text: string;
  };
}
/**
 * What `afk init --json` prints.
 */
export interface InitReport {
  format: "afk-init";
  version: 1;
  file: string;
  night: NightDate;
  selected: string[];
  /**
   * Queueable PRDs that are commented out.
   */
  offered: string[];
  notes: string[];
}
/**
 * What `afk plan --json` prints and `afk plan --out` saves.
 */
export interface Plan {
  format: "afk-plan";
  version: 1;
  /**
   * owner/name
   */
  repo: string;
  night: NightDate;
  opens: Instant;
  closes: Instant;
  selection: Selection;
  /**
   * The night as it will be, in slot order.
   */
  timetable: TimetableRow[];
  /**
   * Cancels first, then the rest by priority.
   */
  changes: Change[];
  /**
   * Selected PRDs for which the window has no slot.
   */
  overflow: string[];
  warnings: {
    prd: string;
    warning: Warning;
  }[];
  notes: string[];
  /**
   * What --offline left unread.
   */
  unchecked: string[];
}
/**
 * The selection file with its defaults filled in.
 */
export interface Selection {
  /**
   * The selection file, from the repo's root.
   */
  file: string;
  night: NightDate;
  timezone: string;
  window: {
    start: string;
    end: string;
  };
  model?: string;
  connectors: "none" | "keep";
  claims: "tracker" | "ledger";
  prds: string[];
}
export interface TimetableRow {
  prd: string;
  title: string;
  slot: Instant;
  /**
   * `elsewhere` is a worker of the account that is not in this night's ledger.
   */
  status: "create" | "move" | "repair" | "kept" | "frozen" | "teammate" | "elsewhere";
  /**
   * One tag for each ready slice.
   */
  verifyAfter: VerifyAfter[];
}
export interface Create {
  action: "create";
  prd: string;
  title: string;
  slot: Instant;
  request: RoutineBody;
  /**
   * The parent's state before the claim.
   */
  state: string;
  /**
   * Earlier bookings of this PRD, retired first.
   */
  replaces: Hold[];
  /**
   * A routine that an interrupted apply left switched off.
   */
  reuses?: string;
}
/**
 * A routine that would run as it stands.
 */
export interface RoutineBody {
  name: string;
  run_once_at: Instant;
  enabled: boolean;
  persist_session: boolean;
  job_config: {
    ccr: {
      environment_id: string;
      events: {
        data: {
          type: "user";
          message: {
            role: "user";
            content: string;
          };
          parent_tool_use_id: null;
          session_id: string;
          uuid: string;
        };
      }[];
      session_context: {
        allowed_tools: string[];
        autofix_on_pr_create: boolean;
        sources: {
          git_repository: {
            url: string;
          };
        }[];
        model?: string;
      };
    };
  };
}
/**
 * A ledger entry and its routine, which a change gives up.
 */
export interface Hold {
  night: NightDate;
  trigger?: string;
  armedAt?: Instant;
}
/**
 * A change to a booking that exists.
 */
export interface Revision {
  action: "move" | "repair";
  prd: string;
  title: string;
  slot: Instant;
  request: RoutineBody;
  from: Instant;
  trigger: string;
  armedAt?: Instant;
  drift: Drift[];
}
export interface Cancel {
  action: "cancel";
  prd: string;
  title: string;
  slot: Instant | null;
  request: null;
  cause: "removed" | "overflow" | "unfinished" | "asked";
  holds: Hold[];
}
/**
 * What the worker would refuse, halt on or leave out.
 */
export interface Warning {
  code: "no-user-stories" | "untagged-story" | "nothing-runnable" | "blocker-cycle" | "unknown-blocker" | "partial";
  message: string;
  /**
   * The file or issue to change.
   */
  where: string;
  fix: string;
}
/**
 * What `afk queue --json` prints.
 */
export interface QueueReport {
  format: "afk-queue";
  version: 1;
  prds: QueuedPrd[];
  notes: string[];
  unchecked: string[];
}
export interface QueuedPrd {
  id: string;
  title: string;
  /**
   * The parent's file or URL.
   */
  where: string;
  state: string;
  queueable: boolean;
  /**
   * Booking it takes over a claim that nobody is using.
   */
  stale: boolean;
  reasons: Reason[];
  warnings: Warning[];
  /**
   * The ready slices.
   */
  slices: QueuedSlice[];
}
export interface Reason {
  code:
    | "not-tracking"
    | "no-ready-slices"
    | "claimed"
    | "open-pr"
    | "not-pushed"
    | "behind"
    | "unreadable"
    | "duplicate-id"
    | "no-parent"
    | "wrong-layout";
  message: string;
  fix: string;
}
export interface QueuedSlice {
  id: string;
  title: string;
  verifyAfter: VerifyAfter;
  /**
   * False where it waits on something that the worker cannot do.
   */
  runs: boolean;
  /**
   * Its open blockers.
   */
  waitsOn: string[];
}
/**
 * What an apply leaves in plans/, and what `afk apply --json` prints.
 */
export interface ApplyRecord {
  format: "afk-record";
  version: 1;
  startedAt: Instant;
  /**
   * HEAD before the first claim.
   */
  baseCommit: string;
  plan: Plan;
  outcomes: Outcome[];
}
export interface Outcome {
  prd: string;
  title: string;
  action: "create" | "move" | "repair" | "cancel" | "release" | "import" | "reconcile";
  /**
   * A record keeps `unfinished` where afk was interrupted.
   */
  result: "done" | "failed" | "skipped" | "unfinished";
  slot?: Instant;
  trigger?: string;
  nextRunAt?: Instant;
  error?: Diagnostic;
  /**
   * What afk undid, or had to leave.
   */
  notes: string[];
}
/**
 * What destroy, release, import and reconcile print with --json.
 */
export interface Result {
  format: "afk-result";
  version: 1;
  outcomes: Outcome[];
  notes: string[];
}
/**
 * tonight.afk.yaml: the PRDs to run in one night.
 */
export interface SelectionFile {
  /**
   * The format of this file.
   */
  version?: 1 | "1";
  /**
   * The evening, as YYYY-MM-DD. Slots after midnight belong to it.
   */
  night: string;
  /**
   * An IANA zone such as Europe/Berlin. The default is the machine's.
   */
  timezone?: string;
  /**
   * When workers may run.
   */
  window?:
    | {
        /**
         * Such as 20:00 or 8pm. The default is 20:00.
         */
        start?: string | number;
        /**
         * Such as 8:00 or 8am. The default is 08:00.
         */
        end?: string | number;
      }
    | string;
  /**
   * The model that the workers use.
   */
  model?: string;
  /**
   * Whether the routines keep the account's connectors. The default is none.
   */
  connectors?: "none" | "keep";
  /**
   * With ledger, a markdown booking makes no commit. The default is tracker.
   */
  claims?: "tracker" | "ledger";
  /**
   * PRDs in priority order, by number or folder name.
   *
   * @maxItems 1000
   */
  prds: (string | number)[] | null;
}
/**
 * What `afk status --json` prints.
 */
export interface StatusReport {
  format: "afk-status";
  version: 1;
  timezone: string;
  /**
   * Most urgent first.
   */
  runs: Run[];
  /**
   * Ledger entries that cannot be read.
   */
  broken: {
    night: NightDate;
    prd: string;
    file: string;
    problem: string;
  }[];
  unchecked: string[];
}
export interface Run {
  night: NightDate;
  prd: string;
  title: string;
  slot: Instant | null;
  /**
   * `unknown` occurs only with --offline, where the result is on GitHub.
   */
  state: "waiting" | "running" | "done" | "halted" | "stuck" | "missed" | "unknown";
  attention: "integration-review" | "staging" | "local-run" | "no-result" | "halted" | "ci" | "red-ci" | "none";
  reconciled: boolean;
  outcome?: string;
  /**
   * The routine's URL.
   */
  routine?: string;
  pr?: {
    url: string;
    /**
     * `branch` is pushed work with no pull request.
     */
    state: "open" | "merged" | "closed" | "branch" | "unknown";
    ci: "passed" | "failed" | "pending" | "none" | "unknown";
  };
  rca?: string;
  /**
   * Why it has no result.
   */
  reason?: string;
  /**
   * The command to run next.
   */
  next?: string;
}
