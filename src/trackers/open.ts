// Opens a tracker by its name. Each is loaded only where it is used.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { AfkError } from "../core/diagnostics.ts";
import type { Terminal } from "../core/terminal.ts";
import { LABELS_DOC } from "../git/agent-docs.ts";
import type { Repo } from "../git/repo.ts";
import type { GitHubApi } from "../github/api.ts";
import type { Labels } from "../model/prd.ts";
import type { Settings } from "../settings/defaults.ts";
import type { TrackerKind } from "../settings/docs/tracker-doc.ts";
import { ROOT } from "./markdown/layout.ts";
import type { Tracker } from "./tracker.ts";

interface TrackerContext {
  repo: Repo;
  labels: Labels;
  claims: Settings["claims"];
  /** Whether the repo's worker is one of afk's own. */
  own: boolean;
  offline: boolean;
  terminal: Terminal;
  gitHub(): Promise<GitHubApi>;
}

async function openMarkdown({ repo, labels, claims }: TrackerContext): Promise<Tracker> {
  const files = claims === "ledger" ? repo.onOrigin([ROOT]) : repo.ready().then(() => repo.checkout);
  const [{ markdownTracker }, checkout] = await Promise.all([import("./markdown/index.ts"), files]);
  return markdownTracker(checkout, labels);
}

async function openGitHub({ repo, labels, claims, own, offline, terminal, gitHub }: TrackerContext): Promise<Tracker> {
  if (offline)
    throw new AfkError({
      summary: "The tracker is on GitHub, so it cannot be read offline",
      fix: "Leave out --offline.",
    });
  async function mayCommit(): Promise<boolean> {
    if (claims !== "tracker" || !existsSync(join(repo.root, LABELS_DOC))) return false;
    const [{ branch }, defaultBranch] = await Promise.all([repo.head(), repo.defaultBranch()]);
    return branch === defaultBranch;
  }
  const [{ gitHubTracker }, api] = await Promise.all([import("./github/index.ts"), gitHub(), repo.ready()]);
  return gitHubTracker(api, repo.checkout, labels, terminal, { own, mayCommit });
}

const OPENERS = { markdown: openMarkdown, github: openGitHub };

export const openTracker = (kind: TrackerKind, context: TrackerContext): Promise<Tracker> => OPENERS[kind](context);
