// Where a layout's plans are.
import type { Files } from "../../../git/checkout-port.ts";
import { isArchive } from "../ids.ts";
import { present, type SpecLayout } from "./layout.ts";

export const TASKS = "tasks.md";

const isPlanName = (name: string): boolean => !isArchive(name) && !name.startsWith(".");

/** The folders with a tasks.md or requirements. Throws where a root cannot be listed, or it would pass for empty. */
export const planFolders = (files: Files, layout: SpecLayout): string[] =>
  layout.roots
    .flatMap((root) =>
      files.list(root).flatMap(({ name, isFolder }) => (isFolder && isPlanName(name) ? `${root}/${name}` : [])),
    )
    .filter((folder) => present(files, folder, [TASKS]).length > 0 || layout.requirements(files, folder).length > 0);

/** The folder of the plan that a path lies in. */
export function planOf(path: string, { roots }: SpecLayout): string | undefined {
  const root = roots.findLast((each) => path.startsWith(`${each}/`));
  const [name = "", ...below] = path.slice((root?.length ?? 0) + 1).split("/");
  return root && below.length > 0 && isPlanName(name) ? `${root}/${name}` : undefined;
}

export const isTasksFile = (path: string, layout: SpecLayout): boolean =>
  path.toLowerCase() === `${planOf(path, layout)?.toLowerCase()}/${TASKS}`;
