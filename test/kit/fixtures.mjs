// The texts of a repo that is ready for a night, and the times that tests share.

export const REPO = "acme/shop";
export const REPO_URL = `https://github.com/${REPO}`;
export const ENVIRONMENT = "env_01StandInEnvironment0001";
export const ZONE = "America/New_York";
export const NIGHT = "2027-01-14";
/** 18:00 on that evening, in ZONE. */
export const EVENING = "2027-01-14T23:00:00Z";
/** 09:00 on the day after. */
export const MORNING = "2027-01-15T14:00:00Z";
/** The six slots of the default window, from 20:07. */
export const SLOTS = [1, 3, 5, 7, 9, 11].map((hour) => `2027-01-15T${String(hour).padStart(2, "0")}:07:00Z`);

const ROLES = ["needs-triage", "needs-info", "ready-for-agent", "ready-for-human", "tracking"];
const HOOK = ".claude/hooks/zsl-remote-skills.sh";

const TRACKER_DOCS = {
  markdown: "# Issue tracker: Local Markdown\n\nPRDs and their slices are files in `.scratch/`.\n",
  github: "# Issue tracker: GitHub\n\nPRDs and their slices are GitHub issues.\n",
};

/** `renamed` maps a role to the repo's own label. */
export function labelsDoc(renamed = {}) {
  const rows = ROLES.map((role) => `| \`${role}\` | \`${renamed[role] ?? role}\` |\n`);
  return `# Triage labels\n\n| Role | Our label |\n| --- | --- |\n${rows.join("")}`;
}

/** Everything that pre-flight asks of a repo. */
export function configFiles(tracker = "markdown") {
  const settings = {
    hooks: { SessionStart: [{ hooks: [{ type: "command", command: `$CLAUDE_PROJECT_DIR/${HOOK}` }] }] },
  };
  return {
    "README.md": "# The shop\n",
    "docs/agents/issue-tracker.md": TRACKER_DOCS[tracker],
    "docs/agents/triage-labels.md": labelsDoc(),
    "docs/agents/ship-style.md": "# Ship style: PR-style\n\nEvery change arrives as a pull request.\n",
    "docs/agents/remote-env.md": `# Remote environment\n\n- **environment_id:** \`${ENVIRONMENT}\`\n`,
    ".claude/settings.json": `${JSON.stringify(settings, null, 2)}\n`,
    [HOOK]: "#!/bin/sh\n# The skills would be installed here.\n",
  };
}

export const STORIES = "## User Stories\n\n1. As a customer, I want this feature.\n   - AC1: its tests pass\n";

/**
 * A PRD with its defaults filled in: { number, title, slug, status, body, slices }.
 * A slice is { title, type, status, verifyAfter, blockedBy }, where blockedBy holds positions from 1.
 */
export function prdSpec({ number, title = `Feature ${number}`, slices = [{}], ...rest }) {
  const sliceDefaults = { type: "AFK", status: "ready-for-agent", verifyAfter: "ci", blockedBy: [] };
  return {
    number,
    title,
    slug: "feature",
    status: "tracking",
    body: STORIES,
    slices: slices.map((slice, index) => ({ title: `Part ${index + 1}`, ...sliceDefaults, ...slice })),
    ...rest,
  };
}

export const sliceTitle = ({ type, title }) => (type ? `[${type}] ${title}` : title);

/** `refer` spells a position as the tracker does. */
export function sliceBody({ verifyAfter, blockedBy }, refer) {
  const blockers = blockedBy.map((position) => `- ${refer(position)}`).join("\n") || "None";
  const brief = verifyAfter ? `\n## Agent Brief\n\n**verify-after:** ${verifyAfter}\n` : "";
  return `## User stories covered\n\n- 1\n\n## Blocked by\n\n${blockers}\n${brief}`;
}

export const markdownId = (number) => String(number).padStart(3, "0");
export const markdownSliceId = (position) => String(position).padStart(2, "0");

/** One PRD's files in a markdown tracker, the parent first. */
export function prdFiles(spec) {
  const { number, slug, title, status, body, slices } = prdSpec(spec);
  const folder = `.scratch/${markdownId(number)}-${slug}`;
  const files = { [`${folder}/PRD.md`]: `# PRD: ${title}\n\nStatus: ${status}\n\n${body}` };
  slices.forEach((slice, index) => {
    const text = sliceBody(slice, (position) => `#${markdownSliceId(position)}`);
    files[`${folder}/issues/${markdownSliceId(index + 1)}-part.md`] =
      `# ${sliceTitle(slice)}\n\nStatus: ${slice.status}\n\n${text}`;
  });
  return files;
}

/** A ledger entry as afk first writes it, but for `fields`. */
export function entryText({ id, title = `Feature ${Number(id)}`, trigger, slot, ...fields }) {
  const initial = {
    claim: "scheduled",
    outcome: "pending",
    pr: "-",
    "slices-closed": "-",
    "run-ts": "-",
    reconciled: "-",
  };
  return [
    `PRD: ${id} — ${title}`,
    `trigger: ${trigger}   slot: ${slot}   routine: https://claude.ai/code/routines/${trigger}`,
    ...Object.entries({ ...initial, ...fields }).map(([key, value]) => `${key}: ${value}`),
    "",
  ].join("\n");
}

/** The body of a worker's routine, as a person or another repo would make it. */
export function workerBody({ id, slot, repoUrl = REPO_URL, uuid = "00000000-0000-4000-8000-000000000000" }) {
  const message = { role: "user", content: `/afk-worker ${id}` };
  const events = [{ data: { type: "user", message, parent_tool_use_id: null, session_id: "", uuid } }];
  const session_context = { allowed_tools: ["preset:default"], sources: [{ git_repository: { url: repoUrl } }] };
  const job_config = { ccr: { environment_id: ENVIRONMENT, events, session_context } };
  return { name: `afk-worker-PRD-${id}`, run_once_at: slot, enabled: true, persist_session: false, job_config };
}
