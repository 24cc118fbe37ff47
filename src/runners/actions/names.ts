// The names that the workflow file and afk's code must agree on.

export const WORKFLOW_FILE = "afk.yml";
export const WORKFLOW = `.github/workflows/${WORKFLOW_FILE}`;

/** The secret with a person's token. Unlike a job's own, its pushes start the repo's CI. */
export const OWN_TOKEN = "AFK_GITHUB_TOKEN";

/** Below `refs/`. No clone fetches these refs, and pushing one starts no workflow. */
export const BUILD_REFS = "afk/builds";

/** `afk doctor --live` dispatches this, with a suffix, in the place of a booking's id. */
export const TEST_PREFIX = "test_";

/** A folder in RUNNER_TEMP. What a job leaves there is kept as an artifact. */
export const KEPT_FOLDER = "afk-kept";

export const runTitle = (booking: string): string => `afk ${booking}`;

/** afk's first line in a job's log, by which `afk logs` finds its part. */
export const logHeading = (booking: string): string => `The log of ${booking}`;
