// The files that `afk setup` writes for routines. Agents read the docs too, so those say how to work.

import { LABELS_DOC, REMOTE_ENV_DOC, SHIP_STYLE_DOC, TRACKER_DOC } from "../../../git/agent-docs.ts";
import { ROLES } from "../../../model/prd.ts";
import { type CloudWorkerName, readRemoteEnv, withSetting } from "../../../settings/docs/remote-env.ts";
import type { Edit } from "../../../settings/setup/changes.ts";
import { TRACKERS, type TrackerKind } from "../../../trackers/index.ts";
import { withLabelRow } from "../../../trackers/label-table.ts";
import { isCurrentScript, LEDGER_SCRIPT, LEDGER_SCRIPT_TEXT } from "../workers/ledger-script.ts";
import skillsHook from "../workers/skills-hook.sh?raw";
import { SETTINGS, SKILLS_HOOK } from "../workers/skills-hook.ts";
import { withSkillsHook } from "./claude-settings.ts";
import { PR_STYLE_HEADING } from "./ship-style.ts";

export interface RoutinesAnswers {
  tracker: TrackerKind;
  worker: CloudWorkerName;
  environment: string;
}

const LABELS_TEXT = ROLES.reduce(
  (text, role) => withLabelRow(text, role, role),
  "# Triage labels\n\nTo use another name for a role, change its Label column.\n",
);

const SHIP_STYLE_TEXT = `${PR_STYLE_HEADING}

This repo is PR-style: every change reaches the default branch through a pull request that a person merges.
`;

const REMOTE_ENV_TEXT = `# Remote environment

The settings for the cloud routines that afk books.
`;

const ifMissing =
  (template: string): Edit =>
  (text) =>
    text ?? template;

function remoteEnv(text: string, { environment, worker }: RoutinesAnswers): string {
  const found = readRemoteEnv(text);
  const filled = found.environment ? text : withSetting(text, "environment", environment);
  // The default needs no line, which leaves `afk setup --worker builtin` free to add one later.
  const isNamed =
    found.worker !== undefined || (worker === "afk-worker" && readRemoteEnv(filled).problems.length === 0);
  return isNamed ? filled : withSetting(filled, "worker", worker);
}

/** For each file that routines need, the edit that makes it right. */
export function routinesEdits(answers: RoutinesAnswers): Record<string, Edit> {
  const { heading, guide } = TRACKERS[answers.tracker].words;
  const docs: Record<string, Edit> = {
    [TRACKER_DOC]: ifMissing(`${heading}\n\n${guide}`),
    [REMOTE_ENV_DOC]: (text = REMOTE_ENV_TEXT) => remoteEnv(text, answers),
  };
  if (answers.worker === "builtin") {
    return { ...docs, [LEDGER_SCRIPT]: (text) => (text && isCurrentScript(text) ? text : LEDGER_SCRIPT_TEXT) };
  }
  return {
    ...docs,
    [LABELS_DOC]: ifMissing(LABELS_TEXT),
    [SHIP_STYLE_DOC]: ifMissing(SHIP_STYLE_TEXT),
    [SKILLS_HOOK]: ifMissing(skillsHook),
    [SETTINGS]: (text = "") => withSkillsHook(text),
  };
}
