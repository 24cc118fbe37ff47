import type { Warning } from "../../../generated/schemas.ts";
import type { Files } from "../../../git/checkout-port.ts";
import { parseDocument } from "../../text/document.ts";
import { boxesOf } from "../checklist/boxes.ts";
import { markdownIn, present, type SpecLayout, textOf } from "../checklist/layout.ts";

const requirements = (files: Files, folder: string): string[] => present(files, folder, ["spec.md"]);

/** spec-kit asks before it implements a feature with one of these. */
function unsettled(files: Files, folder: string): Warning[] {
  const warning = (where: string, line: number, what: string, fix: string): Warning[] =>
    line < 0 ? [] : [{ code: "unsettled-spec", message: `Line ${line + 1} of ${where} has ${what}`, where, fix }];
  const questions = requirements(files, folder).flatMap((path) => {
    const { lines } = parseDocument(textOf(files, path));
    // The template's own advice names the marker too, with a placeholder for the question.
    const line = lines.findIndex(
      ({ text, kind }) => kind === "text" && /\[NEEDS CLARIFICATION: (?!specific question)/.test(text),
    );
    return warning(path, line, "an open question", "Settle it in the spec, or the agent may ask it at night");
  });
  const unticked = markdownIn(files, `${folder}/checklists`).flatMap((path) => {
    const open = boxesOf(parseDocument(textOf(files, path))).find(({ done }) => !done);
    return warning(path, open?.line ?? -1, "an open box", "Go through that checklist before you book the feature");
  });
  return [...questions, ...unticked];
}

export const SPEC_KIT: SpecLayout = {
  name: "spec-kit",
  named: /^ ?spec[ -]?kit ?$/,
  roots: ["specs", "specs/features", ".specify/specs"],
  marker: ".specify",
  shared: [".specify/memory", "memory/constitution.md"],
  reads: /\/(?:spec|checklists\/[^/]+)\.md$/,
  makeTasks: "/speckit.tasks",
  slices: "headings",
  tasksHaveIds: true,
  tick: "X",
  idOf: (name) => /^(?:\d{8}-\d{6}|(?!\d{4}-\d\d-)\d{1,7})(?=[-_ ]|$)/.exec(name)?.[0],
  requirements,
  pointer: "A task marked [US1] serves User Story 1 there.",
  documents: (files, folder) => [
    ...present(files, folder, ["plan.md", "data-model.md", "contracts", "research.md", "quickstart.md"]),
    ...[".specify/memory", "memory"].flatMap((memory) => present(files, memory, ["constitution.md"])),
  ],
  objections: (files, folder) => ({ warnings: unsettled(files, folder) }),
};
