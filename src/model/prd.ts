import type { Reason, VerifyAfter, Warning } from "../generated/schemas.ts";
import type { Outsiders } from "./outsiders.ts";

export const ROLES = [
  "tracking",
  "scheduled",
  "in-progress",
  "ready-for-agent",
  "ready-for-human",
  "needs-info",
] as const;
export type Role = (typeof ROLES)[number];
/** Each role's name in this repo. */
export type Labels = Record<Role, string>;

export type Blocker =
  /** An index into the PRD's `slices`, open or closed. */
  | { kind: "slice"; index: number }
  /** `line` is where its field stands in the slice's file. */
  | { kind: "missing" | "outside" | "unclear"; text: string; line?: number };

/** Something open that blocks a whole PRD: another PRD of this tracker, or anything else as it is written. */
export type PrdBlocker = { kind: "prd"; id: string } | { kind: "other"; text: string };

export interface Slice {
  id: string;
  title: string;
  /** Its file or URL. */
  where: string;
  /** What a prompt gets: its body, and the comments of people with rights. */
  text: string;
  /** Its GitHub issue in this repo, also for a markdown file that mirrors one. */
  issue?: number;
  /** Where `text` holds its state, as a file's does. */
  stateSpan?: { start: number; end: number };
  /** Where the comments are added to `text`, as an issue's are: the length of its body, without leading space. */
  bodyLength?: number;
  /** Stands for `text` in its fingerprint, where that holds more than its wording, such as ticks or its comments' dates. */
  wording?: string;
  /** For a slice of a checklist: the words of its open boxes. */
  boxes?: { todo: string[]; forPerson: string[] };
  /** The tracker marks it as a bug, apart from its text. */
  isBug?: boolean;
  open: boolean;
  /** Open and `ready-for-agent`. */
  ready: boolean;
  /** It is ready, but every box is ticked or its last comment says that it is built. */
  looksFinished?: boolean;
  type: "afk" | "hitl" | "unmarked";
  verifyAfter: VerifyAfter;
  /** Closed blockers outside the PRD are left out. */
  blockers: Blocker[];
  /** The closed blockers outside the PRD, as written. Only `/afk-worker` minds them. */
  closedOutside?: string[];
  /** The numbers of the user stories that it covers. */
  stories: number[];
}

export interface Prd {
  id: string;
  /** Its folder's name, which also selects it. */
  folder?: string;
  /** One printable line. */
  title: string;
  /** The parent's file or URL, or the folder where it has no parent file. */
  where: string;
  /** Set for a folder with no parent file. */
  parentless?: boolean;
  /** Set where a booking leaves no claim on the parent, so that its ledger entry is the only one. */
  ledgerOnly?: boolean;
  /** What a prompt gets: the parent's body, and the comments of people with rights. */
  text: string;
  /** Where `text` holds its state, as a file's does. */
  stateSpan?: Slice["stateSpan"];
  bodyLength?: Slice["bodyLength"];
  /** Its GitHub issue, also for a markdown file that mirrors one. */
  issue?: number;
  /** The tracker marks it as a bug, apart from its text. */
  isBug?: boolean;
  role: Role | "closed" | "other";
  /** The state as written, for messages. Empty where it has none. */
  state: string;
  /** The state's name, where a person has closed it or set it aside, as with `needs-info`. */
  hold?: string;
  /** From the latest `Scheduled for` comment, where the role is `scheduled`. */
  mark?: { slot: number; trigger: string };
  /** By the key of a question on its issue or a slice's, what people with rights have replied there. */
  replies?: Record<string, string>;
  /** Set where only afk's own workers take its layout, saying why: "the folder has no number". */
  ownWorkersOnly?: string;
  /** Undefined where it has no `## User Stories` section. */
  stories?: { number: number; hasCriterion: boolean }[];
  /** In order of id. See `isOwnSlice` for a PRD that has none of its own. */
  slices: Slice[];
  blockers: PrdBlocker[];
  /** Set where somebody with no rights in the repo wrote its text, or a slice's. */
  outsiders?: Outsiders;
  /** What the tracker itself warns of, whichever worker takes it. */
  warnings: Warning[];
  /** More of those, which hold only until a run has begun it. */
  warningsUntilRun?: Warning[];
  /** The files to read before building it, where it is a spec. */
  documents?: string[];
  /** What the tracker itself finds wrong: unreadable, duplicate-id, no-parent, not-pushed, behind. */
  problems: Reason[];
}

export const isClaim = (role: string | undefined): role is "scheduled" | "in-progress" =>
  role === "scheduled" || role === "in-progress";

/** Whether it is one issue or file, which stands as its own only slice, with the same id. */
export const isOwnSlice = ({ where, slices }: Pick<Prd, "where" | "slices">): boolean =>
  slices.length === 1 && slices[0]?.where === where;

/** Whether its state lets this worker be booked. afk's own workers also start from a parent with no status, or none. */
export const canStart = ({ role, state }: Prd, worker: { own: boolean; startsFrom: Role[] }): boolean =>
  worker.startsFrom.some((from) => from === role) || (worker.own && role === "other" && state === "");

/** What is compared of a PRD's or a slice's id: `5a`, `05A` and `#5a` are one. */
export const idKey = (id: string): string => id.toLowerCase().replace(/^#?(?:0+(?=\d+[a-z]?$))?/, "");

export const sameId = (a: string, b: string): boolean => idKey(a) === idKey(b);

/** Whether its files could not be read, so that nothing else that is known about it can be trusted. */
export const isUnread = ({ problems }: Prd): boolean =>
  problems.some(({ code }) => code === "unreadable" || code === "no-parent" || code === "only-on-branch");

/** Stands for a parent that the tracker no longer lists. A shared claim can still be taken off it by its id. */
export const unlistedPrd = (id: string): Prd => ({
  id,
  title: id,
  where: id,
  role: "closed",
  state: "",
  text: "",
  slices: [],
  blockers: [],
  warnings: [],
  problems: [],
});
