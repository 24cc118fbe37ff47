import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { AfkError } from "../../src/core/diagnostics.ts";
import { fileChecks } from "../../src/runners/routines/settings/checks.ts";
import { shipStyleProblems } from "../../src/runners/routines/settings/ship-style.ts";
import { LEDGER_SCRIPT, LEDGER_SCRIPT_TEXT } from "../../src/runners/routines/workers/ledger-script.ts";
import { SETTINGS, SKILLS_HOOK } from "../../src/runners/routines/workers/skills-hook.ts";
import { configOf } from "../../src/settings/config.ts";
import { readRemoteEnv, withSetting } from "../../src/settings/docs/remote-env.ts";
import { readTrackerDoc } from "../../src/settings/docs/tracker-doc.ts";
import { TRACKERS } from "../../src/trackers/index.ts";
import { readLabels, withLabelRow } from "../../src/trackers/label-table.ts";
import { configFiles, ENVIRONMENT } from "../kit/fixtures.mjs";

const saved = (text) => [text, `\uFEFF${text.replaceAll("\n", "\r\n")}`, text.replaceAll("\n", "  \n")];
const typed = (text) => [...saved(text), text.toUpperCase(), text.toLowerCase(), text.replaceAll(" ", "  ")];

describe("issue-tracker.md", () => {
  test.each([
    ["markdown", "# Issue tracker: Local Markdown\n\nNever run `gh issue create` on GitHub.\n"],
    ["markdown", "# 问题跟踪：本地 Markdown\n"],
    ["markdown", "# Issue tracker: Hybrid local-markdown ⇄ GitHub mirror\n"],
    ["markdown", "# Suivi : Markdown Locál\n"],
    ["markdown", "# Issue tracker: local files (not GitHub)\n"],
    ["markdown", "# Issue tracker\n\nIssues live as\nfiles in `.scratch/`. Do not run `gh issue create`.\n"],
    ["markdown", "# Issue tracker\n\nWe don't use GitHub, GitLab or Linear. Work is in `.scratch/`.\n"],
    ["markdown", "# Issue tracker\n\nGitHub Issues are disabled, so look in `.scratch/`.\n"],
    ["markdown", "# Issue tracker: hybrid\n\nIssues are mirrored to GitHub from `.scratch/`.\n"],
    ["markdown", "# Issue tracker\n\n不使用 GitHub，任务在本地。\n"],
    ["markdown", "Local markdown, in this GitHub repo.\n"],
    ["github", "# Issue tracker: GitHub\n\nThe `.scratch/` folder is for notes.\n"],
    ["github", "# Issue tracker: GitHub Issues (drafts in .scratch/)\n"],
    ["github", "# Issue tracker\n\nIssues live on **GitHub**, with markdown bodies.\n"],
    ["github", "# Issue tracker\n\nWe migrated from Jira to GitHub.\n"],
    ["github", "```\n# Local Markdown\n```\n\n## GitHub\n"],
    ["github", "Tracker: GitHub\n\n## Conventions\n\nOne issue each.\n"],
  ])("%s: %j", (tracker, text) => {
    for (const form of typed(text)) expect(readTrackerDoc(form), form).toEqual({ tracker, problems: [] });
  });

  test.each([
    ["Linear", "# Issue tracker: Linear\n\nNot GitHub, and not `.scratch/`.\n"],
    ["GitLab", "# Issue tracker\n\nIssues are on GitLab. The code is mirrored on GitHub.\n"],
    ["does not say", "# Issue tracker\n\nAsk around.\n"],
    ["does not say", "# Issue tracker: GitHub or local markdown\n"],
    ["does not say", ""],
  ])("refuses with %s", (words, text) => {
    const [problem] = readTrackerDoc(text).problems;
    expect(problem.summary).toContain(words);
    expect(problem.fix).toContain("# Issue tracker: Local Markdown");
  });
});

describe("ship-style.md", () => {
  test.each([
    "# Ship style: PR-style\n\nA direct push is refused.\n",
    "# Ship style: Pull Request\n",
    "# Ship style — PR (no direct push)\n",
    "# Ship style\n\nChanges ship through **pull requests**. Direct pushes are for emergencies.\n",
    "# Ship style\n\nNo direct pushes, every change is a PR.\n",
    "# Ship style\n\nDirect pushes to main are forbidden; open a PR.\n",
    "# Ship style\n\n**Style:** `pr`\n",
    "# Ship style\n\nThis says whether we push directly or not.\n\n## Pull request\n",
  ])("accepts %j", (text) => {
    for (const form of typed(text)) expect(shipStyleProblems(form), form).toEqual([]);
  });

  test.each([
    ["says direct push", "# Ship style: direct push\n\nPull requests are welcome from outside.\n"],
    ["says direct push", "# Ship style\n\nPush straight to main, without a pull request.\n"],
    ["says direct push", "# Ship style\n\nWe don't open PRs. Commit directly.\n"],
    ["does not say", "# Ship style\n\nBe proud of it.\n"],
  ])("refuses: %s", (words, text) => {
    for (const form of typed(text)) expect(shipStyleProblems(form)[0]?.summary, form).toContain(words);
  });
});

describe("triage-labels.md", () => {
  const table = (header, ...rows) =>
    [header, header.replace(/[^|]+/g, "---"), ...rows].map((row) => `| ${row} |\n`).join("");
  const FORMS = [
    [
      "agent:ready",
      table("Label in skills | Label in our tracker | Meaning", "`ready-for-agent` | `agent:ready` | Go"),
    ],
    ["go", table("Role | Label", "ready-for-agent | go")],
    ["Agent ready", table("Role | Label", "**Ready for agent** | Agent ready (green)")],
    ["go", `${table("Role | Label", "bug | defect")}\n${table("Role | Label", "ready-for-agent | go")}`],
    ["go", table("Kind | Role | Meaning | Label", "state | `ready-for-agent` | Ready | `go`")],
    ["go", table("Label | Canonical role", "`go` | `ready-for-agent`", "`needs-info` | `needs-info`")],
    ["可执行", table("角色 | 本仓库标签 | 含义", "`ready-for-agent` | `可执行` | 说明")],
    ["go", table("Role | In the file", "`ready-for-agent` | `Status: go`")],
    ["go", table("Role | GitHub label | Local status", "`ready-for-agent` | `other` | `go`")],
    ["go", "Role | Label\n--- | ---\nready-for-agent | go\n"],
    ["ready-for-agent", table("Label | Meaning", "`ready-for-agent` | Specified, so `claude` can start")],
    ["ready-for-agent", table("Label | Owner", "`ready-for-agent` | Agent")],
    ["ready-for-agent", table("Role | Label", "`ready-for-agent` | —")],
    ["ready-for-agent", `\`\`\`\n${table("Role | Label", "ready-for-agent | example")}\`\`\`\n`],
    ["ready-for-agent", "We use the usual names."],
  ];

  test.each(FORMS)("reads %s from %j", (label, text) => {
    for (const form of saved(text)) {
      expect(readLabels(form, TRACKERS.markdown.words)).toMatchObject({
        "ready-for-agent": label,
        tracking: "tracking",
      });
    }
  });

  test("a GitHub label keeps its prefix", () => {
    expect(readLabels(table("Role | Label", "tracking | `status: epic`"), TRACKERS.github.words).tracking).toBe(
      "status: epic",
    );
  });

  test.each(FORMS)("a row is added once, and nothing else changes (%#)", (_, text) => {
    for (const form of [...saved(text), text.trimEnd()]) {
      const after = withLabelRow(form, "scheduled", "booked");
      expect(readLabels(after, TRACKERS.markdown.words)).toEqual({
        ...readLabels(form, TRACKERS.markdown.words),
        scheduled: "booked",
      });
      expect(withLabelRow(after, "scheduled", "booked")).toBe(after);
      expect(after.startsWith(form.trimEnd())).toBe(true);
      if (form.includes("\r")) expect(after).not.toMatch(/[^\r]\n/);
    }
  });

  test("the row goes into the table, before what follows it", () => {
    const text = `${table("Label | Meaning", "`tracking` | A PRD")}\nMore.\n`;
    expect(withLabelRow(text, "scheduled", "scheduled")).toMatch(/A PRD \|\n\| `scheduled` \| Booked.* \|\n\nMore/);
  });
});

describe("remote-env.md", () => {
  test.each([
    `Routines need an \`environment_id\`: see below.\n\n- **environment_id:** \`${ENVIRONMENT}\`\n`,
    `environment_id: it is the id in the URL\n\nEnvironment ID: ${ENVIRONMENT} (full network)\n`,
    `\`\`\`\nenvironment_id: env_01Example\n\`\`\`\n\n| environment_id | ${ENVIRONMENT} |\n`,
    `## environment_id\n\n\`${ENVIRONMENT}\`\n`,
    `---\nenvironment_id: "${ENVIRONMENT}"\n---\n`,
  ])("finds the id in %j", (text) => {
    for (const form of saved(text)) expect(readRemoteEnv(form)).toEqual({ environment: ENVIRONMENT, problems: [] });
  });

  test.each([
    "`env_xxxxxxxxxxxx`",
    "env_01XXXXXXXX",
    "`env_01AB…`",
    "env_...",
    "env_your_id",
    "<paste it here>",
    "TODO",
    "",
  ])("%j is a placeholder, and is filled in place", (value) => {
    const text = `# Env\n\n- **environment_id:** ${value}\n\nMore.\n`;
    expect(readRemoteEnv(text).problems[0].summary).toContain("environment_id");
    const filled = withSetting(text, "environment", ENVIRONMENT);
    expect(readRemoteEnv(filled).environment).toBe(ENVIRONMENT);
    expect(filled).toMatch(/^# Env\n\n- \*\*environment_id:\*\* +`?\w+`?\n\nMore\.\n$/);
  });

  test.each([
    ["builtin", "worker: builtin"],
    ["builtin", "- **Worker:** `built-in` (no skills pack)"],
    ["afk-worker", "worker: /afk-worker"],
    [undefined, "Worker: each one runs in its own clone"],
  ])("the worker is %s in %j", (worker, line) => {
    expect(readRemoteEnv(`environment_id: ${ENVIRONMENT}\n${line}\n`)).toEqual({
      environment: ENVIRONMENT,
      worker,
      problems: [],
    });
  });

  test("an unknown worker is shown with its line", () => {
    expect(readRemoteEnv(`environment_id: ${ENVIRONMENT}\nworker: bultin\n`).problems[0].source.line).toBe(2);
  });
});

describe("pre-flight", () => {
  const reader = (changed = {}) => {
    const files = { ...configFiles(), ...changed };
    return (path) => files[path];
  };
  const readConfig = (read) => configOf(read, undefined, []);
  const checksOf = (read, onOrigin) => fileChecks(read, onOrigin, readConfig(read));
  const results = (...args) =>
    checksOf(...args)
      .map(({ result }) => result[0])
      .join("");
  const wired = (event, matcher) =>
    JSON.stringify({ hooks: { [event]: [{ matcher, hooks: [{ command: SKILLS_HOOK }] }] } });
  const builtin = {
    "docs/agents/remote-env.md": `environment_id: ${ENVIRONMENT}\nworker: builtin\n`,
    "docs/agents/triage-labels.md": undefined,
    "docs/agents/ship-style.md": undefined,
    [SKILLS_HOOK]: undefined,
    [SETTINGS]: undefined,
  };

  test("a sound repo passes, and origin is skipped where it is unknown", () => {
    expect([results(reader(), reader()), results(reader(), undefined)]).toEqual(["pppp", "ppps"]);
  });

  test("everything that is missing is listed once, and points to setup", () => {
    const problems = checksOf(
      () => undefined,
      () => undefined,
    ).flatMap((check) => check.problems);
    expect(problems.map(({ command }) => command.slice(0, 9))).toEqual(Array(6).fill("afk setup"));
  });

  test.each([
    wired("Stop"),
    wired("SessionStart", "compact"),
    "{",
    "[]",
    '{"hooks":{"SessionStart":7}}',
    "[".repeat(1e5),
  ])("settings that do not run the hook fail (%#)", (settings) =>
    expect(results(reader({ [SETTINGS]: settings }), reader())).toBe("ppfp"),
  );

  test.each([{ [SETTINGS]: "{}" }, { [SKILLS_HOOK]: undefined }, { "docs/agents/ship-style.md": "# Direct push\n" }])(
    "origin's copies are checked by content: %j",
    (onOrigin) => expect(results(reader(), reader(onOrigin))).toBe("pppf"),
  );

  test("the built-in worker needs only its script, and a sound one", () => {
    const withScript = (text) => reader({ ...builtin, [LEDGER_SCRIPT]: text });
    expect(results(withScript(undefined), withScript(undefined))).toBe("ppfp");
    expect(results(withScript(LEDGER_SCRIPT_TEXT), withScript("old"))).toBe("pppf");
    expect(results(withScript(LEDGER_SCRIPT_TEXT), withScript(LEDGER_SCRIPT_TEXT))).toBe("pppp");
  });

  test("a file that cannot be read is a problem, not an exception", () => {
    const read = (path) => {
      throw new AfkError({ summary: `${path} is over 5 MB` });
    };
    expect(readConfig(read).trackerProblems[0].summary).toContain("5 MB");
    expect(results(read, undefined)).toBe("fffs");
  });

  test("no text makes it throw", () => {
    const piece = fc.constantFrom("|", "\n", "---", "# ", "`", "tracking", "worker:", "environment_id:", "not ", " ");
    const text = fc.array(piece, { maxLength: 40 }).map((pieces) => pieces.join(""));
    fc.assert(
      fc.property(
        text,
        (all) =>
          checksOf(
            () => all,
            () => all,
          ).length === 4,
      ),
      { seed: 1 },
    );
    for (const unit of ["|", " ", "a,", "`", "worker: ", "| tracking |\n"]) {
      expect(readConfig(() => unit.repeat(100_000)).hasRemoteEnv).toBe(true);
    }
  });
});

test.each([
  ["PRs are optional; push directly to main.", false],
  ["- [ ] Pull request\n- [x] Direct push", false],
  ["- [ ] Direct push\n- [x] Pull request", true],
  ["Avoid direct pushes. Use pull requests.", true],
  ["Nobody pushes directly to main. Everything is a PR.", true],
])("the ship style %j is read the right way round", (body, passes) => {
  expect(shipStyleProblems(`# Ship style\n\n${body}\n`).length === 0).toBe(passes);
});

test("where the code is hosted does not decide the tracker", () => {
  const text = "# Issue tracker\n\nThe code is hosted on GitHub. Issues are markdown files in .scratch/.\n";
  expect(readTrackerDoc(text).tracker).toBe("markdown");
});

test("settings that are commented out do not count", () => {
  const text =
    "<!-- - environment_id: env_01Old -->\n<!-- worker: builtin -->\n\n## Now\n\n- environment_id: env_01New\n";
  expect(readRemoteEnv(text)).toMatchObject({ environment: "env_01New", worker: undefined });
});
