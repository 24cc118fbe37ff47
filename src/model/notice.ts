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

/** afk posts under its user's name. A line that starts with this tells its comments from that person's. */
export const OWN_MARKER = "<!-- afk -->";

/** The marker, and after it a key that tells this comment from afk's others. */
export const markerFor = (key: string): string => `${OWN_MARKER}<!-- ${encodeURIComponent(key)} -->`;

/** The key of one of afk's comments. */
export const keyIn = (text: string): string | undefined => text.match(/^<!-- afk --><!-- ([\w.-]+) -->/m)?.[1];

export const hasOwnMarker = (text: string): boolean => `\n${text}`.includes(`\n${OWN_MARKER}`);
