// The clone through which a run reaches origin and the ledger.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { AfkError } from "../../core/diagnostics.ts";
import { writeIn } from "../../core/folders.ts";
import { gitIn } from "../../git/git.ts";
import { openRepo, type Repo } from "../../git/repo.ts";
import { sameRepo } from "../../model/job.ts";
import type { BookedFrom, LocalBooking } from "./booking.ts";
import { runFolder } from "./folders.ts";

/** An ssh URL keeps its user, which is no secret. In an https URL the user may be a token. */
const withoutCredentials = (url: string): string =>
  url.replace(/^(https?:\/\/)[^/]*@/i, "$1").replace(/^([a-z+]+:\/\/[^/:@]*):[^/]*@/i, "$1@");

export async function sourceOf(repo: Repo): Promise<BookedFrom> {
  const [settings, author] = await Promise.all([repo.gitSettings(), repo.author()]);
  const [url = ""] = settings.valuesOf("remote.origin.url");
  return { root: repo.root, remote: withoutCredentials(url), ...(author && { author }) };
}

async function isCloneOf(repoUrl: string, folder: string): Promise<boolean> {
  try {
    return existsSync(folder) && sameRepo((await (await openRepo(folder)).origin()).url, repoUrl);
  } catch {
    return false;
  }
}

export const spareClone = (id: string): string => join(runFolder(id), "checkout");

/** The clone that it was booked from. Where that has moved or gone: `nearby`, or else a new one. */
export async function cloneFor({ id, request, source }: LocalBooking, nearby: string): Promise<string> {
  const spare = spareClone(id);
  for (const folder of [source.root, nearby]) if (await isCloneOf(request.repoUrl, folder)) return folder;

  writeIn(runFolder(id), () => rmSync(spare, { recursive: true, force: true }));
  const author = Object.entries(source.author ?? {}).flatMap(([key, value]) => ["--config", `user.${key}=${value}`]);
  const cloned = await gitIn(runFolder(id)).attempt(["clone", "--quiet", ...author, "--", source.remote, spare]);
  if (cloned.ok) return spare;
  throw new AfkError({
    summary: "The clone that it was booked from is gone, and origin cannot be cloned",
    output: cloned.said,
    fix: "Start it from a clone of the repo:",
    command: "afk work",
  });
}
