import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { AfkError, diagnosticsOf, refuseIfAny } from "../../core/diagnostics.ts";
import { machineZone } from "../../core/zone.ts";
import type { Diagnostic, Selection } from "../../generated/schemas.ts";
import { decodeLeniently } from "../../git/files.ts";
import { readDocument, type SelectionDocument, type Source } from "./document.ts";
import { MAX_PRDS } from "./keys.ts";
import { shapeProblems } from "./shape.ts";
import { DEFAULT_WINDOW, readNight, readTime, readWindow, readZone } from "./values.ts";

export const SELECTION_FILE = "tonight.afk.yaml";

export const MAX_BYTES = 1_000_000;

export interface ParsedSelection {
  /** `prds` are the names as typed. A setting that has a problem holds its default. */
  selection: Selection;
  /** In line order. With any, the selection is good only for finding more problems. */
  problems: Diagnostic[];
  /** A number is a place in `selection.prds`. */
  sourceOf(where: number | "night"): Source;
}

/** The other problems of a newer format would only mislead. */
function refuseNewer({ data, sourceAt }: SelectionDocument): void {
  if (!(typeof data.version === "string" && Number(data.version) >= 2)) return;
  const source = sourceAt("/version");
  throw new AfkError({
    summary: `${source.file} was written for a newer afk`,
    detail: "This afk reads version 1.",
    fix: "Upgrade afk.",
    source,
  });
}

function emptyItem(source: Source): Diagnostic {
  const number = source.text.match(/- +(#\d+)/)?.[1];
  if (!number) return { summary: "This item names no PRD", fix: "Add a PRD's number, or remove the line.", source };
  return {
    summary: `${number} needs quotes`,
    detail: "In YAML a # starts a comment, so this item is empty.",
    fix: `Write - "${number}", or remove the line.`,
    source,
  };
}

/**
 * Throws only where nothing usable is left, so that the planner can report its own problems along with these.
 * `presumedNight` stands in for a night that cannot be read, for the same purpose.
 */
export function parseSelection(text: string, file: string, presumedNight?: () => string): ParsedSelection {
  const document = readDocument(text, file);
  const { data, sourceAt } = document;
  refuseNewer(document);
  if (data.version === "1.0") data.version = "1";
  for (const key of ["connectors", "claims"]) {
    if (typeof data[key] === "string") data[key] = data[key].toLowerCase();
  }
  const problems = [...document.problems, ...shapeProblems(document)];

  // A value that is not text has been reported by the schema.
  const setting = <T>(path: string, value: unknown, read: (text: string) => T): T | undefined => {
    try {
      return typeof value === "string" ? read(value) : undefined;
    } catch (error) {
      problems.push({ ...diagnosticsOf(error)[0], source: sourceAt(path) });
      return undefined;
    }
  };
  const time = (key: "start" | "end") =>
    setting(`/window/${key}`, (data.window as Record<string, unknown> | undefined)?.[key], readTime) ??
    DEFAULT_WINDOW[key];
  const night = setting("/night", data.night, readNight) ?? presumedNight?.();
  const timezone = setting("/timezone", data.timezone, readZone) ?? machineZone();
  const window = setting("/window", data.window, readWindow) ?? { start: time("start"), end: time("end") };

  const items: unknown[] = Array.isArray(data.prds) && data.prds.length <= MAX_PRDS ? data.prds : [];
  const listed = items.flatMap((item, index) => {
    const path = `/prds/${index}`;
    if (typeof item !== "string") return [];
    if (item.trim()) return { name: item.trim(), path };
    problems.push(emptyItem(sourceAt(path)));
    return [];
  });

  problems.sort((a, b) => (a.source?.line ?? 0) - (b.source?.line ?? 0));
  if (night === undefined) refuseIfAny(problems);
  return {
    selection: {
      file,
      night: night ?? "",
      timezone,
      window,
      ...(typeof data.model === "string" && { model: data.model }),
      connectors: data.connectors === "keep" ? "keep" : "none",
      claims: data.claims === "ledger" ? "ledger" : "tracker",
      prds: listed.map(({ name }) => name),
    },
    problems,
    sourceOf: (where) => sourceAt(where === "night" ? "/night" : (listed[where]?.path ?? "/prds")),
  };
}

function readText(path: string, file: string): string {
  try {
    const stats = statSync(path);
    if (!stats.isFile())
      throw new AfkError({ summary: `${file} is not a file`, fix: "Name the selection file itself." });
    if (stats.size > MAX_BYTES) {
      throw new AfkError({
        summary: `${file} is over 1 MB`,
        fix: "Shorten it, or write it afresh:",
        command: "afk init --force",
      });
    }
    return decodeLeniently(readFileSync(path));
  } catch (error) {
    if (error instanceof AfkError) throw error;
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== "ENOENT") throw new AfkError({ summary: `${file} cannot be read`, output: message });
    const fix = file === SELECTION_FILE ? "Write it from the queue:" : `Check the path, or write ${SELECTION_FILE}:`;
    throw new AfkError({ summary: `There is no ${file}`, fix, command: "afk init" });
  }
}

/** `file` counts from the repo's root. */
export const readSelection = (root: string, file: string, presumedNight?: () => string): ParsedSelection =>
  parseSelection(readText(resolve(root, file), file), file, presumedNight);
