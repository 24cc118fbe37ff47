import { count, oneLine } from "../core/text.ts";
import type { InitReport } from "../generated/schemas.ts";

const SHOWN = 8;

function nextStep({ file, selected, offered }: InitReport): string {
  if (selected.length > 0) return "Next: afk plan";
  if (offered.length > 0) return `Next: delete the # before each PRD you want in ${file}, then afk plan`;
  return "Nothing is queueable. To see why: afk queue --all";
}

export function renderInit(report: InitReport): string[] {
  const { file, night, selected, offered } = report;
  const more = selected.length > SHOWN ? ` and ${selected.length - SHOWN} more` : "";
  return [
    `Wrote ${file} for the night of ${night}.`,
    `Selected: ${oneLine(selected.slice(0, SHOWN).join(", ")) || "none"}${more}`,
    ...(offered.length > 0 ? [`Commented out: ${count(offered.length, "queueable PRD")}`] : []),
    nextStep(report),
  ];
}
