import type { Diagnostic, LocalSettings } from "../../generated/schemas.ts";
import type { Repo } from "../../git/repo.ts";
import { weakerThanCi } from "./gaps.ts";
import { otherVersions, versionIn } from "./pins.ts";
import { projectOf } from "./project.ts";

/** Where a run with these settings would test less than CI does, or on another Node or Python. */
export async function differencesFromCi(repo: Repo, { install, check }: LocalSettings): Promise<Diagnostic[]> {
  if (check === null) return [];
  const project = await projectOf(repo);
  const versions = await otherVersions(`${install}\n${check}`, project, versionIn(repo.root));
  return [...weakerThanCi(check, project), ...versions];
}
