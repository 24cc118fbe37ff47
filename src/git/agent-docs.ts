export const TRACKER_DOC = "docs/agents/issue-tracker.md";
export const LABELS_DOC = "docs/agents/triage-labels.md";
export const SHIP_STYLE_DOC = "docs/agents/ship-style.md";
export const REMOTE_ENV_DOC = "docs/agents/remote-env.md";

/** A file's text by its path from the repo's root; undefined where it is missing. */
export type Read = (path: string) => string | undefined;
