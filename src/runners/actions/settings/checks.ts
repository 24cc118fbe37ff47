// The pre-flight checks of afk.yaml and of the workflow file.
import { posix } from "node:path";
import { checkOf, checkThat } from "../../../core/checks.ts";
import { AfkError } from "../../../core/diagnostics.ts";
import type { Check, Diagnostic, LocalSettings } from "../../../generated/schemas.ts";
import type { Config } from "../../../settings/config.ts";
import { TRACKERS } from "../../../trackers/index.ts";
import type { SetupFiles } from "../../module.ts";
import { hostedAgents, letIn } from "../agents.ts";
import { ownBuild } from "../build.ts";
import { OWN_TOKEN, WORKFLOW } from "../names.ts";
import type { WorkflowTerms } from "../template.ts";
import { pinnedBuild, renewed } from "../workflow.ts";

const SETUP = "afk setup --runner actions";

export const termsOf = (settings: LocalSettings): WorkflowTerms => ({
  build: ownBuild().id,
  settings,
  // A tracker with no folders is the repo's issues.
  writesIssues: TRACKERS[settings.tracker].folders.length === 0,
});

/** What would hand a job's secrets to the agent, or cannot work on GitHub's machine. */
function unfit(settings: LocalSettings): Diagnostic[] {
  const secrets = ["GH_TOKEN", "GITHUB_TOKEN", OWN_TOKEN, ...hostedAgents(settings).flatMap(({ keys }) => keys)];
  const exposed = letIn(settings).filter((name) => secrets.includes(name) || name.startsWith("ACTIONS_"));
  const problems = [
    settings.sandbox === "off" && {
      summary: "A run on GitHub Actions needs the sandbox",
      detail: "Without it, the agent's commands could use sudo, and read the job's token and every secret.",
      fix: "Remove `sandbox: off` from afk.yaml.",
    },
    exposed.length > 0 && {
      summary: `sandbox.env would give the agent's commands ${exposed.join(", ")}`,
      detail: "On GitHub Actions that is the job's own token, or the agent's key.",
      fix: "Take it out of sandbox.env. If the tests need a token, give them one of their own under another name.",
    },
    settings.sign === true && {
      summary: "A job on GitHub Actions has no key to sign commits with",
      fix: "Remove `sign: true` from afk.yaml, or use the local runner.",
    },
  ];
  return problems.flatMap((problem) => problem || []);
}

const OTHER_SETTINGS = {
  summary: `${WORKFLOW} does not fit afk.yaml`,
  detail: "The agent, the base, a secret or a step of afk's differs.",
};

const OTHER_BUILD = {
  summary: `${WORKFLOW} pins another build of afk`,
  detail: "A night runs the very build that booked it, so the file is renewed after each upgrade.",
};

async function requireWorkflow(settings: LocalSettings, { readConfigFile, readOnOrigin }: SetupFiles): Promise<void> {
  const terms = termsOf(settings);
  const isCurrent = (text: string | undefined) => text !== undefined && renewed(text, terms) === text;
  const here = readConfigFile(WORKFLOW);
  const text = readOnOrigin ? (await readOnOrigin([WORKFLOW], "default")).get(WORKFLOW) : here;
  if (text !== here && isCurrent(here) && !isCurrent(text)) {
    throw new AfkError({
      summary: `origin's default branch does not have your ${WORKFLOW}`,
      detail: "GitHub runs a schedule only from that branch.",
      fix: "Commit the file and bring it there. Over https, your token needs the `workflow` scope for that.",
    });
  }
  const fix = "Write it, then commit it and push it to the default branch:";
  if (text === undefined) throw new AfkError({ summary: `The repo has no ${WORKFLOW}`, fix, command: SETUP });
  if (!isCurrent(text)) {
    const why = pinnedBuild(text) === terms.build ? OTHER_SETTINGS : OTHER_BUILD;
    throw new AfkError({ ...why, fix: "Renew it, which keeps your own steps, and push:", command: SETUP });
  }

  const unwritten = settings.copy?.filter((path) => !text.includes(posix.basename(path))) ?? [];
  if (unwritten.length === 0) return;
  throw new AfkError({
    summary: `A job has no ${unwritten.join(", ")}, which \`copy\` takes from your checkout`,
    fix: `Add a step to ${WORKFLOW} that writes it from a secret, above the step afk-run.`,
  });
}

export async function actionsChecks({ local, localProblems }: Config, files: SetupFiles): Promise<Check[]> {
  return [
    checkOf("afk.yaml says how to run on GitHub Actions", local ? unfit(local) : localProblems),
    await checkThat("The default branch has the workflow for this afk", local && (() => requireWorkflow(local, files))),
  ];
}
