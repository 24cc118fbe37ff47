// The docs that setup writes where a repo has none. Agents read them too, so they say how to work.

import { ROLES } from "../../model/prd.ts";
import { PR_STYLE_HEADING } from "../../runners/routines/settings/ship-style.ts";
import { withLabelRow } from "../../trackers/label-table.ts";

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
