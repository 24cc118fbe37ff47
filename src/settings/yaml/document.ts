// The one reader of afk's YAML files: their data, the line that each part came from, and what is wrong.
import { isMap, isScalar } from "yaml";
import { AfkError, diagnosticsOf } from "../../core/diagnostics.ts";
import { at } from "../../core/json.ts";
import { nearest } from "../../core/nearest.ts";
import type { Diagnostic } from "../../generated/schemas.ts";
import type { Format } from "./format.ts";
import { shapeProblems } from "./shape.ts";
import { dataOf, parseYaml, type YamlPosition } from "./syntax.ts";
import { tidy } from "./tidy.ts";

/** A path is such as `/window/start` or `/prds/2`. */
export interface YamlFile {
  /** Every scalar is a string. Known keys have their plain spelling, and a setting with no value is left out. */
  data: Record<string, unknown>;
  /** Where the file has no such part, the line of the nearest part around it. */
  sourceAt(path: string): YamlPosition;
  /** The text at the path as `read` takes it. What `read` throws becomes a problem on that line. */
  value<T>(path: string, read: (text: string) => T): T | undefined;
  /** The text at the path, if it is one of these. The schema reports any other. */
  oneOf<T extends string>(path: string, choices: T[]): T | undefined;
  /** Whether the file has this top-level key, or a misspelling of it. */
  mentions(key: string): boolean;
  /** Whether this top-level value has several lines but no `|` or `>`, so that YAML has joined them. */
  isFolded(key: string): boolean;
  /** Notes the problem, if there is one, on the line of the path. */
  report(path: string, problem: Diagnostic | undefined): void;
  /** All so far, in line order. */
  problems(): Diagnostic[];
}

/** A file of a later version gets this error alone, since its new keys are no mistakes. */
function refuseNewer(version: unknown, source: YamlPosition): void {
  if (!(typeof version === "string" && Number(version) >= 2)) return;
  const summary = `${source.file} was written for a newer afk`;
  throw new AfkError({ summary, detail: "This afk reads version 1.", fix: "Upgrade afk.", source });
}

/** Throws only where nothing usable is left. */
export function readYaml(text: string, file: string, format: Format): YamlFile {
  const { document, sourceOf } = parseYaml(text, file, format);
  const top = document.contents;
  if (!isMap(top)) {
    const refusal = format.keyless(file, !top || (isScalar(top) && !top.value));
    if (refusal) throw new AfkError({ ...refusal, source: sourceOf(top?.range[0] ?? 0) });
  }
  const { offsets, problems } = isMap(top)
    ? tidy(top, format, sourceOf)
    : { offsets: new Map([["", 0]]), problems: [] as Diagnostic[] };
  const sourceAt = (path: string): YamlPosition => {
    const offset = offsets.get(path);
    return offset === undefined ? sourceAt(path.slice(0, path.lastIndexOf("/"))) : sourceOf(offset);
  };

  const data = isMap(top) ? dataOf(document, sourceOf(0)) : {};
  refuseNewer(data.version, sourceAt("/version"));
  if (data.version === "1.0") data.version = "1";
  problems.push(...shapeProblems(data, format, sourceAt));

  const report: YamlFile["report"] = (path, problem) =>
    problem && problems.push({ ...problem, source: sourceAt(path) });
  const rawAt = (path: string): unknown => at(data, ...path.split("/").slice(1));
  return {
    data,
    sourceAt,
    value(path, read) {
      const raw = rawAt(path);
      try {
        return typeof raw === "string" ? read(raw) : undefined;
      } catch (error) {
        report(path, diagnosticsOf(error)[0]);
        return undefined;
      }
    },
    oneOf: (path, choices) => choices.find((choice) => choice === rawAt(path)),
    mentions: (key) => Object.keys(data).some((typed) => nearest(typed, [key])),
    isFolded(key) {
      const node = document.get(key, true);
      if (!isScalar(node) || node.type !== "PLAIN" || !node.range) return false;
      return sourceOf(node.range[0]).line !== sourceOf(node.range[1]).line;
    },
    report,
    problems: () => problems.toSorted((a, b) => (a.source?.line ?? 0) - (b.source?.line ?? 0)),
  };
}
