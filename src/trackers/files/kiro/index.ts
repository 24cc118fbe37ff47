import { at, parseJson } from "../../../core/json.ts";
import type { Reason } from "../../../generated/schemas.ts";
import type { Files } from "../../../git/checkout-port.ts";
import { markdownIn, present, type SpecLayout, textOf } from "../checklist/layout.ts";

const STEERING = ".kiro/steering";

function isAlwaysIncluded(text: string): boolean {
  const frontMatter = /^\uFEFF?---\s*?\n(.*?)\n---/s.exec(text)?.[1] ?? "";
  return (/^inclusion: *["']?(\w+)/m.exec(frontMatter)?.[1] ?? "always") === "always";
}

/** The cc-sdd tool shares Kiro's folder, and notes in spec.json whether a person has approved the tasks. */
function unapproved(files: Files, folder: string): Reason | undefined {
  const [path] = present(files, folder, ["spec.json"]);
  if (!path) return undefined;
  const spec = parseJson(textOf(files, path).trim());
  if (spec === undefined)
    return { code: "not-tracking", message: `${path} is not JSON, so its approval is unknown`, fix: "Mend the file" };
  if (at(spec, "approvals", "tasks", "approved") !== false) return undefined;
  const fix = `Read them, then set approvals.tasks.approved to true in ${path}`;
  return { code: "not-tracking", message: "Its tasks are not approved", fix };
}

export const KIRO: SpecLayout = {
  name: "Kiro",
  named: /^ ?kiro ?$/,
  roots: [".kiro/specs"],
  marker: ".kiro/specs",
  shared: [STEERING],
  reads: /\/(?:requirements\.md|bugfix\.md|spec\.json|steering\/[^/]+\.md)$/,
  makeTasks: "Kiro",
  slices: "tasks",
  tasksHaveIds: true,
  tick: "x",
  requirements: (files, folder) => present(files, folder, ["requirements.md", "bugfix.md"]),
  pointer: 'A task\'s "Requirements: 1.2" means criterion 2 of Requirement 1 there.',
  documents: (files, folder) => [
    ...present(files, folder, ["design.md"]),
    ...markdownIn(files, STEERING).filter((path) => isAlwaysIncluded(textOf(files, path))),
  ],
  objections: (files, folder) => ({ hold: unapproved(files, folder) }),
};
