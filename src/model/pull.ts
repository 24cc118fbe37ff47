export interface Pull {
  number: number;
  url: string;
  title: string;
  body: string;
  branch: string;
  sha: string;
  state: "open" | "merged" | "closed";
  createdAt: number;
}

export type CiResult = "passed" | "failed" | "pending" | "none";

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

export interface Pulls {
  open(): Promise<Pull[]>;
  /** In any state. */
  createdSince(time: number): Promise<Pull[]>;
  ci(pull: Pull): Promise<CiResult>;
}
