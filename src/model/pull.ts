export interface Pull {
  number: number;
  url: string;
  title: string;
  body: string;
  branch: string;
  /** The branch that it is to be merged into. */
  base: string;
  sha: string;
  state: "open" | "merged" | "closed";
  draft: boolean;
  createdAt: number;
  mergedAt?: number;
  /** Its branch is in another repo, whatever its name. */
  fromFork: boolean;
  /** Its author has no rights in the repo. */
  byOutsider: boolean;
  /** The issues of this repo that its body closes. None for an outsider's PR, until somebody merges it. */
  closes: number[];
}

export const canBeResult = ({ fromFork, byOutsider }: Pull): boolean => !fromFork && !byOutsider;

export type CiResult = "passed" | "failed" | "pending" | "none";

/** A check run or a commit status. Of several runs of one check, the newest. */
export interface CiCheck {
  name: string;
  result: CiResult;
  /** Why it is not the agent's to mend: it fails on the base too, was cancelled, or waits for a person's approval. */
  excuse?: "base" | "cancelled" | "approval";
}

/** A commit's checks, summed up. */
export interface Checks {
  result: CiResult;
  /** The names of the failed ones. */
  failed: string[];
  /** The token may not see check runs or commit statuses, so there may be more. */
  incomplete: boolean;
}

const WORST_FIRST = ["failed", "pending", "passed"] as const;

const namesOfFailed = (checks: CiCheck[]): string[] => [
  ...new Set(checks.flatMap(({ name, result }) => (result === "failed" ? name : []))),
];

export const summedUp = ({ checks, incomplete }: Pick<PullDetails, "checks" | "incomplete">): Checks => ({
  result: WORST_FIRST.find((worst) => checks.some(({ result }) => result === worst)) ?? "none",
  failed: namesOfFailed(checks),
  incomplete,
});

/** The names of the failed checks that are the agent's to mend. */
export const toMend = (checks: CiCheck[]): string[] => namesOfFailed(checks.filter(({ excuse }) => !excuse));

export interface FailedCheck {
  name: string;
  /** The end of its output. */
  output: string;
}

export interface Remark {
  author: string;
  at: number;
  text: string;
}

/** What asks for something on a PR: a comment by a person with rights, or an open thread by its newest such comment. */
export interface Review extends Remark {
  path?: string;
  line?: number;
  /** `id` is that of its first comment. `remarks` are all of it, but for what strangers wrote. */
  thread?: { id: string; hunk: string; remarks: Remark[] };
  /** It is a listed bot's finding, and no person has taken it up. */
  byBot?: boolean;
}

/** Of each reviewer with rights, the newest approval or request for changes that has not been dismissed. */
export interface Verdicts {
  /** When each person approved. An app's approval does not count. */
  approvals: number[];
  changesRequestedBy: string[];
}

/** What GitHub says of a PR beyond its listing. */
export interface PullDetails extends Pick<Pull, "sha" | "state"> {
  checks: CiCheck[];
  /** The token may not see all checks. */
  incomplete: boolean;
  /** How many checks the tip of its base has. Undefined where the token may not see them. */
  checksOnBase?: number;
  /** The listed bots whose review is requested, and has not come. */
  awaitedBots: string[];
  /** Oldest first. */
  reviews: Review[];
  verdicts: Verdicts;
  /** Undefined where GitHub has not worked it out yet. */
  mergeable?: boolean;
  /** GitHub's word, such as `clean`, `behind` or `blocked`. */
  mergeState: string;
  /** A rule asks for an approval that it does not have. */
  isReviewRequired: boolean;
}

export interface Pulls {
  open(): Promise<Pull[]>;
  /** In any state, newest first. */
  createdSince(time: number): Promise<Pull[]>;
  get(number: number): Promise<Pull | undefined>;
  /** The PRs from this branch of the repo itself, in any state, newest first. */
  onBranch(branch: string): Promise<Pull[]>;
  /** Of the issues that were closed lately, those that a merged PR closed. */
  closedByMerges(): Promise<Set<number>>;
  /** By number, for few requests. It waits a moment for GitHub to work out whether they merge. */
  details(pulls: Pull[]): Promise<Map<number, PullDetails>>;
  /** The details of one PR as they are now, with no waiting. Undefined where it is gone. */
  look(pull: Pull): Promise<PullDetails | undefined>;
  /** What these failed checks of a commit printed. It downloads logs. */
  outputs(commit: string, checks: string[]): Promise<FailedCheck[]>;
  /** Why a branch rule keeps it from being merged, unless that is only an approval which is still to come. */
  block(pull: Pull, details: PullDetails): Promise<string | undefined>;
}

export type NewPull = Pick<Pull, "branch" | "base" | "title" | "body" | "draft">;

/** What is known in the evening of a push that a run will make. */
export interface Push {
  branch: string;
  isNew: boolean;
  isSigned: boolean;
  email?: string;
}

export interface RuleAgainst {
  /** Such as "its commits must be signed". */
  demand: string;
  /** The page of its ruleset. */
  url: string;
}

/** Every write can be repeated, and cuts its texts to GitHub's limits. */
export interface PullWriter {
  /** Throws where the token cannot open a PR, or mark it as ready. It changes nothing. */
  checkAccess(): Promise<{ expiresAt?: number }>;
  /** The rules that would refuse the push, without those that the user may bypass. */
  rulesAgainst(push: Push): Promise<RuleAgainst[]>;
  /** Returns the branch's open PR as it stands, where there is one. Where drafts are refused, the PR is no draft. */
  open(pull: NewPull): Promise<Pull>;
  update(pull: Pull, changes: Partial<Pick<Pull, "title" | "body" | "base">>): Promise<Pull>;
  /** Where drafts are refused, the PR stays as it is. */
  setDraft(pull: Pull, draft: boolean): Promise<Pull>;
  /** Posts once for each `key`, such as a run's trigger, and adds `OWN_MARKER`. */
  comment(pull: Pull, text: string, key: string): Promise<void>;
  /** The same, in a thread. One that has been deleted, or in which GitHub takes no reply, gets nothing. */
  reply(pull: Pull, thread: string, text: string, key: string): Promise<void>;
}

const CLOSES =
  /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s{1,20}(?:([\w.-]{1,100}\/[\w.-]{1,100})?#|https?:\/\/[^\s/]{1,100}\/([\w.-]{1,100}\/[\w.-]{1,100})\/issues\/)(\d{1,10})\b/gi;
/** GitHub heeds no keyword in a comment or in code. */
const INERT = /<!--.*?(?:-->|$)|```.*?(?:```|$)|`[^`\n]*`/gs;

export function issuesClosedBy(body: string, repo: string): number[] {
  const numbers = [...body.replace(INERT, "…").matchAll(CLOSES)].flatMap(([, short, long, number]) =>
    (short ?? long ?? repo).toLowerCase() === repo.toLowerCase() ? [Number(number)] : [],
  );
  return [...new Set(numbers)];
}
