import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { AfkError } from "../../core/diagnostics.ts";
import { machineZone } from "../../core/machine-zone.ts";
import { localDate } from "../../core/zone.ts";
import type { Report } from "../../generated/schemas.ts";
import { readSince } from "../../plan/report.ts";
import { readReport } from "../../survey/report.ts";
import { openSession } from "../../survey/session.ts";
import { renderDiagnostics } from "../../views/diagnostics.ts";
import { GENERATOR, renderPage } from "../../views/page/page.ts";
import { renderReport } from "../../views/report.ts";
import { print, printAside, printJson, terminal } from "../../views/terminal.ts";
import type { Reads, Reports } from "../command.ts";

export interface ReportOptions extends Reports, Reads {
  since?: string;
  html?: string;
}

/** It replaces an earlier page, and never any other file. */
function savePage(file: string, report: Report): void {
  const page = renderPage(report);
  try {
    const old = existsSync(file) ? readFileSync(file, "utf8") : "";
    if (old !== "" && !old.includes(GENERATOR)) throw new Error("It exists, and is not a page of afk report.");
    mkdirSync(dirname(file), { recursive: true });
    writeFileAtomic.sync(file, page);
  } catch (error) {
    const detail = (error as Error).message;
    throw new AfkError({ summary: `The page was not saved to ${file}`, detail, fix: "Give --html another file." });
  }
}

export async function run({ since = "30d", html, offline, json }: ReportOptions): Promise<number> {
  const session = await openSession({ offline });
  printAside(renderDiagnostics(session.config.problems, "warning"));
  const first = readSince(since, localDate(session.clock.now(), machineZone()));
  terminal.progress("Reading the ledger and the pull requests");
  const report = await readReport(session, first);
  if (html !== undefined) savePage(html, report);
  if (json) printJson(report);
  else print(renderReport(report));
  if (html !== undefined) printAside(["", `The page is in ${html}`]);
  return 0;
}
