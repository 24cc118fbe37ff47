// The programs that a repo's commands start and that GitHub's machine does not come with.
import type { Diagnostic, LocalSettings } from "../../generated/schemas.ts";
import { WORKFLOW } from "./names.ts";

const STARTED = /(?<=(?:^|[(;&|])\s*(?:\w+=\S* +)*)(?:pnpm|bun|deno|uv|poetry|pdm|just)(?=x?(?:\s|$))/gm;

/** No rehearsal comes before a night on Actions, so this would otherwise show in the morning. */
export function toolWarnings({ install, check }: LocalSettings, workflow: string): Diagnostic[] {
  const commands = `${install ?? ""}\n${check ?? ""}`;
  // A tool counts as provided once anything else names it, as `pnpm/action-setup` or `pip install uv` do.
  const elsewhere = `${workflow}\n${commands.replace(STARTED, "")}`.replace(/#.*/g, "").replace(/corepack/g, "pnpm");
  const lacking = [...new Set(commands.match(STARTED))].filter((tool) => !new RegExp(`\\b${tool}\\b`).test(elsewhere));
  if (lacking.length === 0) return [];
  return [
    {
      summary: `No step of ${WORKFLOW} installs ${lacking.join(" or ")}, which afk.yaml uses`,
      fix: "Add one above the step afk-run, as your CI has it. Push that, then try it:",
      command: "afk doctor --live",
    },
  ];
}
