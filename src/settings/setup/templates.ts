// The docs that setup writes where a repo has none. Agents read them too, so they say how to work.

import { ROLES } from "../../model/prd.ts";
import { PR_STYLE_HEADING } from "../../runners/routines/settings/ship-style.ts";
import { withLabelRow } from "../../trackers/label-table.ts";
import { TRACKER_HEADINGS, type TrackerKind } from "../docs/tracker-doc.ts";

export const TRACKER_TEXT: Record<TrackerKind, string> = {
  markdown: `${TRACKER_HEADINGS.markdown}

Work is tracked in markdown files under \`.scratch/\`, which is committed.

- Each PRD has a folder, with the PRD itself in \`PRD.md\` or \`spec.md\`.
- Its slices are \`issues/01-name.md\`, \`issues/02-name.md\` and so on.
- A \`Status:\` line holds a file's state. \`ready-for-agent\` is ready for unattended work, and \`done\` is closed.
- \`Type: HITL\` marks a slice that needs a person, and \`Type: AFK\` one that does not.
- \`## Blocked by\` lists the slices that must be closed first.
- Comments go at the end of a \`## Comments\` section.
`,
  github: `${TRACKER_HEADINGS.github}

Work is tracked in this repo's GitHub issues.

- A PRD is an issue with the \`tracking\` label, and its slices are its sub-issues.
- The \`ready-for-agent\` label marks a slice that is ready for unattended work.
- A slice's title starts with \`[HITL]\` if it needs a person, and with \`[AFK]\` if not.
- \`## Blocked by\` lists the slices that must be closed first.
- A slice is closed by the pull request that delivers it.
`,
};

export const LABELS_TEXT = ROLES.reduce(
  (text, role) => withLabelRow(text, role, role),
  "# Triage labels\n\nTo use another name for a role, change its Label column.\n",
);

export const SHIP_STYLE_TEXT = `${PR_STYLE_HEADING}

This repo is PR-style: every change reaches the default branch through a pull request that a person merges.
`;

export const REMOTE_ENV_TEXT = `# Remote environment

The settings for the cloud routines that afk books.
`;
