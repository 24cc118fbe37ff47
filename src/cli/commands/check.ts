import { AfkError, refuseIfAny } from "../../core/diagnostics.ts";
import { count } from "../../core/text.ts";
import type { LocalSettings } from "../../generated/schemas.ts";
import { agentFor, inspectorOf } from "../../run/agents/registry.ts";
import { spendingOf } from "../../run/budget.ts";
import { type PullToCheck, readToCheck } from "../../status/to-check.ts";
import { openSession } from "../../survey/session.ts";
import { renderJointCheck } from "../../views/joint-check.ts";
import { wrap } from "../../views/layout.ts";
import { print, printAside, printJson, printStep, terminal } from "../../views/terminal.ts";
import { checkPulls } from "../checking.ts";
import type { OptionsOf } from "../table.ts";

async function announce(pulls: PullToCheck[], settings: LocalSettings): Promise<void> {
  const inspector = inspectorOf(settings);
  const unjudged = pulls.filter(({ judge }) => judge === "whole").length;
  const agent = inspector && unjudged > 0 && agentFor(inspector);
  const paid = agent && { agent, account: await agent.account() };
  const spends = paid && [paid.agent.name, ...spendingOf(settings, paid, "each")].join(", ");
  const inspecting = spends ? ` ${count(unjudged, "PR")} will also be inspected by ${spends}.` : "";
  printAside(
    wrap(`Checking ${pulls.map(({ pull }) => `#${pull.number}`).join(", ")} in a throwaway clone.${inspecting}`),
  );
}

export async function run({ prds: names, json }: OptionsOf<"check">): Promise<number> {
  const session = await openSession({});
  const { local, localProblems } = session.config;
  refuseIfAny(localProblems);
  if (!local?.check)
    throw new AfkError({ summary: "afk.yaml says `check: none`, so there is nothing to run", fix: "Give it a check." });
  terminal.progress("Reading the runs and their PRs");
  const report = await checkPulls(session, await readToCheck(session, names), local, printStep, announce);
  if (json) printJson(report);
  else print(renderJointCheck(report));
  return report.passed ? 0 : 1;
}
