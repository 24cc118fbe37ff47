import type { Files } from "../../../git/checkout-port.ts";
import { foldersIn } from "../attempt.ts";
import { markdownIn, present, type SpecLayout } from "../checklist/layout.ts";

/** A capability's spec may lie several folders down. The limit ends a symlink that leads back up. */
const specsIn = (files: Files, folder: string, depth = 4): string[] => [
  ...markdownIn(files, folder),
  ...(depth > 0 ? foldersIn(files, folder).sort() : []).flatMap((name) =>
    specsIn(files, `${folder}/${name}`, depth - 1),
  ),
];

export const OPENSPEC: SpecLayout = {
  name: "OpenSpec",
  named: /^ ?openspec ?$/,
  roots: ["openspec/changes"],
  marker: "openspec",
  shared: ["openspec/config.yaml", "openspec/config.yml", "openspec/project.md"],
  reads: /^(?!openspec\/changes\/archive\/).*\/(?:proposal|specs\/.+)\.md$/,
  makeTasks: "/opsx:propose",
  slices: "headings",
  tasksHaveIds: false,
  tick: "x",
  requirements: (files, folder) => [...present(files, folder, ["proposal.md"]), ...specsIn(files, `${folder}/specs`)],
  pointer: "Each requirement there that is added or modified has scenarios, which must hold.",
  documents: (files, folder) => [
    ...present(files, folder, ["design.md"]),
    ...present(files, "openspec", ["config.yaml", "config.yml", "project.md"]),
  ],
};
