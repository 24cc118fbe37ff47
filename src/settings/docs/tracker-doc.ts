import type { Diagnostic } from "../../generated/schemas.ts";
import { TRACKER_DOC } from "../../git/agent-docs.ts";
import { readChoice } from "./choice.ts";

export type TrackerKind = "markdown" | "github";

export const TRACKER_HEADINGS: Record<TrackerKind, string> = {
  markdown: "# Issue tracker: Local Markdown",
  github: "# Issue tracker: GitHub",
};

const TRACKERS = {
  markdown: /\.scratch|markdown|\blocal\b|本地/,
  github: /git ?hub(?! repo)|\bgh issue/,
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
    const detail = `Neither afk.yaml nor ${TRACKER_DOC} says whether its tracker is markdown files or GitHub issues.`;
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
  const { answer, source } = readChoice(TRACKER_DOC, text, TRACKERS);
  if (answer === "markdown" || answer === "github") return { tracker: answer, problems: [] };
  const summary = answer
    ? `${TRACKER_DOC} names ${answer}, a tracker that afk cannot read`
    : `${TRACKER_DOC} does not say which tracker this repo uses`;
  const detail = "afk reads markdown files under .scratch/, and GitHub issues.";
  const fix = `If you use one of them, begin the file with "${TRACKER_HEADINGS.markdown}" or "${TRACKER_HEADINGS.github}".`;
  return { problems: [{ summary, detail, fix, source }] };
}
