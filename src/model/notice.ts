/** One of afk's comments on an issue, in plain words. It takes the place of an earlier one with its key. */
export interface Notice {
  key: string;
  /** Markdown. */
  text: string;
  /** An earlier one with its key stays as it is. */
  onlyIfMissing?: boolean;
}

/** The key of the comment that tells an issue's state. */
export const STATE = "state";

/** `run` is a trigger, or the night where the worker does not know its trigger. */
export const questionKey = (run: string, slice = "all"): string => `question-${run}-${slice}`;
