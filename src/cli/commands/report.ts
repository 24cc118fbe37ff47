import { saveOutput } from "../../core/folders.ts";
import { localDate, machineZone } from "../../core/zone.ts";
import { readReport } from "../../status/report/read.ts";
import { readSince } from "../../status/report/tally.ts";
import { openSession } from "../../survey/session.ts";
import { renderDiagnostics } from "../../views/diagnostics.ts";
import { GENERATOR, renderPage } from "../../views/page/page.ts";
import { renderReport } from "../../views/report.ts";
import { print, printAside, printJson, terminal } from "../../views/terminal.ts";
import type { OptionsOf } from "../table.ts";

const PAGE = {
  noun: "page",
  description: "a page of afk report",
  option: "--html",
  looksLike: (old: string) => old.includes(GENERATOR),
};

export async function run({ since = "30d", html, offline, json }: OptionsOf<"report">): Promise<number> {
  const session = await openSession({ offline });
  printAside(renderDiagnostics(session.config.problems, "warning"));
  const first = readSince(since, localDate(session.clock.now(), machineZone()));
  terminal.progress("Reading the ledger and the pull requests");
  const report = await readReport(session, first);
  if (html !== undefined) saveOutput(html, renderPage(report), PAGE);
  if (json) printJson(report);
  else print(renderReport(report));
  if (html !== undefined) printAside(["", `The page is in ${html}`]);
  return 0;
}
