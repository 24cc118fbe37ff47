import type { Reason, VerifyAfter } from "../generated/schemas.ts";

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
  { kind: "slice"; index: number } | { kind: "missing" | "outside" | "unclear"; text: string };

export interface Slice {
  id: string;
  title: string;
  /** Its file or URL. */
  where: string;
  open: boolean;
  /** Open and `ready-for-agent`. */
  ready: boolean;
  type: "afk" | "hitl" | "unmarked";
  verifyAfter: VerifyAfter;
  /** Closed blockers outside the PRD are left out. */
  blockers: Blocker[];
  /** The numbers of the user stories that it covers. */
  stories: number[];
}

export interface Prd {
  id: string;
  /** Its folder's name, which also selects it. */
  folder?: string;
  /** One printable line. */
  title: string;
  /** The parent's file or URL. */
  where: string;
  /** Its GitHub issue, also for a markdown file that mirrors one. */
  issue?: number;
  role: Role | "closed" | "other";
  /** The state as written, for messages. */
  state: string;
  /** From the latest `Scheduled for` comment, where the role is `scheduled`. */
  mark?: { slot: number; trigger: string };
  /** Set where only the wider convention allows its layout, saying how: "the folder has no number". */
  widerLayout?: string;
  /** Undefined where it has no `## User Stories` section. */
  stories?: { number: number; hasCriterion: boolean }[];
  /** In order of id. */
  slices: Slice[];
  /** What the tracker itself finds wrong: unreadable, duplicate-id, no-parent, not-pushed, behind. */
  problems: Reason[];
}

export const isClaim = (role: string | undefined): role is "scheduled" | "in-progress" =>
  role === "scheduled" || role === "in-progress";

/** Whether its files could not be read, so that nothing else that is known about it can be trusted. */
export const isUnread = ({ problems }: Prd): boolean =>
  problems.some(({ code }) => code === "unreadable" || code === "no-parent");

/** Stands for a parent that the tracker no longer lists. A shared claim can still be taken off it by its id. */
export const unlistedPrd = (id: string): Prd => ({
  id,
  title: id,
  where: id,
  role: "closed",
  state: "",
  slices: [],
  problems: [],
});
