import type { TrackerModule } from "../../tracker.ts";
import { ROOT } from "./layout.ts";

export const markdown: TrackerModule = {
  folders: [ROOT],
  detect: (repo) => repo.has(ROOT),
  words: {
    place: "files under .scratch/",
    heading: "# Issue tracker: Local Markdown",
    guide: `Work is tracked in markdown files under \`.scratch/\`, which is committed.

- Each PRD has a folder, with the PRD itself in \`PRD.md\` or \`spec.md\`.
- Its slices are \`issues/01-name.md\`, \`issues/02-name.md\` and so on.
- A \`Status:\` line holds a file's state. \`ready-for-agent\` is ready for unattended work, and \`done\` is closed.
- \`Type: HITL\` marks a slice that needs a person, and \`Type: AFK\` one that does not.
- \`## Blocked by\` lists the slices that must be closed first.
- Comments go at the end of a \`## Comments\` section.
`,
    named: /\.scratch|markdown|\blocal\b|本地/,
    labelColumn: /local|markdown|status|本地/i,
    labelPrefix: /^(?:status: |(?:status|状态)(?:：|: )|状态:) ?/i,
    firstPrd:
      "describe a piece of work in .scratch/NAME/PRD.md, with a title and the line `Status: ready-for-agent`. Push it, then run: afk init",
    emptyQueue({ labels, own, onOrigin, differs }) {
      const found = `afk read the folders in .scratch/${onOrigin ? " on origin's default branch" : ""}, and found no open PRD.`;
      if (differs && onOrigin) return `${found} If you have written one, commit and push it.`;
      const slices = own
        ? `a title and the line "Status: ${labels["ready-for-agent"]}"`
        : `"Status: ${labels.tracking}", with its slices under issues/`;
      return `${found} Write .scratch/001-name/PRD.md with ${slices}, then commit and push it.`;
    },
  },
  async open({ repo, labels, mayClaim, gitHub }) {
    const files = mayClaim ? repo.ready().then(() => repo.checkout) : repo.onOrigin([ROOT]);
    const [{ markdownTracker }, checkout, origin] = await Promise.all([
      import("./index.ts"),
      files,
      repo.origin().catch(() => undefined),
    ]);
    async function isClosed(issue: { repo: string; number: number }): Promise<boolean> {
      const { issuesOf } = await import("../../github/issues.ts");
      return (await issuesOf(await gitHub()).getElsewhere(issue))?.open === false;
    }
    return markdownTracker(checkout, labels, origin && { home: origin.slug.toLowerCase(), isClosed });
  },
};
