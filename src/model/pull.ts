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

/** Of several runs of one check, the newest counts. */
export interface Checks {
  result: CiResult;
  /** The names of the failed ones. */
  failed: string[];
  /** The token may not see check runs or commit statuses, so there may be more. */
  incomplete: boolean;
}

export interface FailedCheck {
  name: string;
  /** The end of its output. */
  output: string;
}

/** A comment on a PR by a person with rights. */
export interface Review {
  author: string;
  at: number;
  text: string;
  path?: string;
  line?: number;
}

/** Of each reviewer with rights, the newest approval or request for changes that has not been dismissed. */
export interface Verdicts {
  /** When each person approved. An app's approval does not count. */
  approvals: number[];
  changesRequestedBy: string[];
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
  checks(pull: Pull): Promise<Checks>;
  /** Dearer than `checks`, since it downloads logs. */
  failedChecks(pull: Pull): Promise<FailedCheck[]>;
  /** Oldest first, without bots, mere approval and afk's own comments. */
  reviews(pull: Pull): Promise<Review[]>;
  verdicts(pull: Pull): Promise<Verdicts>;
  /** Why a branch rule keeps it from being merged, unless that is only an approval which is still to come. */
  block(pull: Pull, verdicts: Verdicts): Promise<string | undefined>;
  /** Undefined where GitHub has not worked it out yet. */
  mergeable(pull: Pull): Promise<boolean | undefined>;
}

export type NewPull = Pick<Pull, "branch" | "base" | "title" | "body" | "draft">;

/** Every write can be repeated, and cuts its texts to GitHub's limits. */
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
}

/** afk posts under its user's name. A line that starts with this tells its comments from that person's. */
export const OWN_MARKER = "<!-- afk -->";

export const hasOwnMarker = (text: string): boolean => `\n${text}`.includes(`\n${OWN_MARKER}`);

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
