import { LABELS_DOC, REMOTE_ENV_DOC, type Read, SHIP_STYLE_DOC, TRACKER_DOC } from "../../git/agent-docs.ts";
import type { FileChange } from "../../git/checkout-port.ts";
import { isCurrentScript, LEDGER_SCRIPT, LEDGER_SCRIPT_TEXT } from "../../runners/routines/workers/ledger-script.ts";
import skillsHook from "../../runners/routines/workers/skills-hook.sh?raw";
import { isStaleHook, SETTINGS, SKILLS_HOOK } from "../../runners/routines/workers/skills-hook.ts";
import { TRACKERS } from "../../trackers/index.ts";
import { readRemoteEnv, withSetting } from "../docs/remote-env.ts";
import type { Answers } from "./answers.ts";
import { withSkillsHook } from "./claude-settings.ts";
import { LABELS_TEXT, REMOTE_ENV_TEXT, SHIP_STYLE_TEXT } from "./templates.ts";

export type Edit = (text: string | undefined) => string;

const ifMissing =
  (template: string): Edit =>
  (text) =>
    text ?? template;

function remoteEnv(text: string, { environment, worker }: Answers): string {
  const found = readRemoteEnv(text);
  const filled = found.environment ? text : withSetting(text, "environment", environment);
  // The default needs no line, which leaves `afk setup --worker builtin` free to add one later.
  const isNamed =
    found.worker !== undefined || (worker === "afk-worker" && readRemoteEnv(filled).problems.length === 0);
  return isNamed ? filled : withSetting(filled, "worker", worker);
}

/** Every file that routines need, with how it comes to be right. */
export function routinesEdits(answers: Answers): Record<string, Edit> {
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
    [SKILLS_HOOK]: (text) => (text === undefined || isStaleHook(text) ? skillsHook : text),
    [SETTINGS]: (text = "") => withSkillsHook(text),
  };
}

/**
 * What pre-flight lacks. `read` may decode leniently, so a file that must change is read again with `readExactly`,
 * which keeps every byte or refuses.
 */
export function setupChanges(edits: Record<string, Edit>, read: Read, readExactly: Read): FileChange[] {
  return Object.entries(edits).flatMap(([path, edit]) => {
    const text = read(path);
    if (edit(text) === text) return [];
    const before = readExactly(path);
    return [{ path, before, after: edit(before) }];
  });
}
