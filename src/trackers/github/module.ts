import { existsSync } from "node:fs";
import { join } from "node:path";
import { AfkError } from "../../core/diagnostics.ts";
import { LABELS_DOC } from "../../git/agent-docs.ts";
import type { TrackerModule } from "../tracker.ts";

export const github: TrackerModule = {
  folders: [],
  claims: "labels",
  detect: async () => false,
  words: {
    place: "GitHub issues",
    heading: "# Issue tracker: GitHub",
    guide: `Work is tracked in this repo's GitHub issues.

- A PRD is an issue with the \`tracking\` label, and its slices are its sub-issues.
- The \`ready-for-agent\` label marks a slice that is ready for unattended work.
- A slice's title starts with \`[HITL]\` if it needs a person, and with \`[AFK]\` if not.
- \`## Blocked by\` lists the slices that must be closed first.
- A slice is closed by the pull request that delivers it.
`,
    named: /git ?hub(?! repo)|\bgh issue/,
    labelColumn: /github/i,
    firstPrd: "label the issues that an agent can take as ready-for-agent, then run: afk init",
    emptyQueue: ({ labels: { tracking, "ready-for-agent": ready }, own }) =>
      own
        ? `afk read the open issues on GitHub, and none has the label "${ready}" or "${tracking}". Give an issue the first, and it is a night's job.`
        : `afk read the open issues on GitHub, and none has the label "${tracking}". Give it to a PRD, and "${ready}" to its sub-issues. To book single issues: afk setup --worker builtin`,
  },
  async open({ repo, labels, mayClaim, own, offline, terminal, gitHub }) {
    const summary = "The tracker is on GitHub, so it cannot be read offline";
    if (offline) throw new AfkError({ summary, fix: "Leave out --offline." });
    async function mayCommit(): Promise<boolean> {
      if (!mayClaim || !existsSync(join(repo.root, LABELS_DOC))) return false;
      return (await repo.head()).branch === (await repo.baseBranch());
    }
    const [{ gitHubTracker }, api] = await Promise.all([import("./index.ts"), gitHub(), repo.ready()]);
    return gitHubTracker(api, repo.checkout, labels, terminal, { own, mayCommit });
  },
};
