import type { Diagnostic } from "../../generated/schemas.ts";
import { TRACKER_DOC } from "../../git/agent-docs.ts";
import { TRACKER_KINDS, TRACKERS, type TrackerKind } from "../../trackers/index.ts";
import { readChoice } from "./choice.ts";

const NAMED: Record<string, RegExp> = {
  ...Object.fromEntries(TRACKER_KINDS.map((kind) => [kind, TRACKERS[kind].words.named])),
  GitLab: /gitlab|\bglab\b/,
  Linear: /\blinear\b/,
  Jira: /\bjira\b/,
  Gitea: /\bgitea\b/,
  Forgejo: /\bforgejo\b|\bcodeberg\b/,
  Bitbucket: /\bbitbucket\b/,
  "Azure DevOps": /\bazure (?:devops|boards)\b/,
  Beads: /\bbeads\b/,
  Notion: /\bnotion\b/,
  Trello: /\btrello\b/,
  Asana: /\basana\b/,
  YouTrack: /\byoutrack\b/,
};

export function readTrackerDoc(text: string | undefined): { tracker?: TrackerKind; problems: Diagnostic[] } {
  if (text === undefined) {
    const detail = `Neither afk.yaml nor ${TRACKER_DOC} says which tracker it uses.`;
    return {
      problems: [
        {
          summary: "This repo is not set up for afk",
          detail,
          fix: "Merge the branch that has its setup, or set it up:",
          command: "afk setup",
        },
      ],
    };
  }
  const { answer, source } = readChoice(TRACKER_DOC, text, NAMED);
  const tracker = TRACKER_KINDS.find((kind) => kind === answer);
  if (tracker) return { tracker, problems: [] };
  const summary = answer
    ? `${TRACKER_DOC} names ${answer}, a tracker that afk cannot read`
    : `${TRACKER_DOC} does not say which tracker this repo uses`;
  const words = Object.values(TRACKERS).map((each) => each.words);
  const detail = `afk reads ${words.map(({ place }) => place).join(", ")}.`;
  const fix = `If you use one of them, begin the file with ${words.map(({ heading }) => `"${heading}"`).join(" or ")}.`;
  return { problems: [{ summary, detail, fix, source }] };
}
