// What `init` and `setup` say of the files that they wrote.
import { count, oneLine } from "../core/text.ts";
import type { InitReport, RunnerName } from "../generated/schemas.ts";
import { firstFew } from "../model/names.ts";
import { RUNNERS } from "../runners/index.ts";
import { TRACKERS, type TrackerKind } from "../trackers/index.ts";
import { renderCommand } from "./diagnostics.ts";
import { indent, sections, wrap } from "./layout.ts";
import { renderWarning } from "./notes.ts";
import { paint } from "./style.ts";

const SHOWN = 8;

function nextStep({ file, selected, offered }: InitReport): string {
  if (selected.length > 1) return "Next: put them in order of priority, then afk ask, then afk plan";
  if (selected.length > 0) return "Next: afk ask to find its questions now, then afk plan";
  if (offered.length > 0) return `Next: delete the # before each PRD you want in ${file}, then afk ask`;
  return "Nothing is queueable. To see why: afk queue --all";
}

export function renderInit(report: InitReport): string[] {
  const { file, night, nights, selected, offered, warnings } = report;
  return [
    `Wrote ${file} for ${nights > 1 ? `${nights} nights from` : "the night of"} ${night}.`,
    `Selected: ${oneLine(firstFew(selected, SHOWN)) || "none"}`,
    ...(offered.length > 0 ? [`Commented out: ${count(offered.length, "queueable PRD")}`] : []),
    ...warnings.flatMap(({ prd, warning }) => renderWarning(warning, `${paint("yellow", "!")} ${oneLine(prd)} `, "  ")),
    nextStep(report),
  ];
}

interface SetupReport {
  runner: RunnerName;
  written: string[];
  chosen: string[];
  /** The command that commits and pushes what is not committed yet. */
  publish?: string;
  /** The tracker, where it may well hold no work yet. */
  needsPrd?: TrackerKind;
}

export function renderSetup({ runner, written, chosen, publish, needsPrd }: SetupReport): string[] {
  return sections(
    written.length > 0 ? [...wrap(`Wrote ${written.join(", ")}:`), ...indent(chosen)] : ["Nothing to write."],
    publish ? [RUNNERS[runner].words.whyPush, ...renderCommand(publish)] : [],
    wrap(`Next: ${needsPrd ? TRACKERS[needsPrd].words.firstPrd : `afk ${publish ? "init" : "doctor"}`}`),
  );
}
