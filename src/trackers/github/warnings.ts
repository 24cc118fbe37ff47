// What GitHub knows about a PRD's issues that a person should hear before booking it.
import { oneLine } from "../../core/text.ts";
import type { Warning } from "../../generated/schemas.ts";
import type { People } from "../../github/people.ts";
import { finishedWarnings } from "../text/signs.ts";
import type { Issue } from "./issue.ts";
import type { ReadSlice } from "./slice.ts";

const outsideAuthor = ({ number, author, url }: Issue): Warning => ({
  code: "outside-author",
  message: `#${number} is by ${oneLine(author) || "a deleted account"}, who has no rights in the repo`,
  where: url,
  fix: "Read it before you book it, since an agent will act on its words",
});

async function assigned(people: People, { number, assignees, url }: Issue): Promise<Warning[]> {
  if (assignees.length === 0) return [];
  const me = (await people.login())?.toLowerCase();
  if (assignees.some((login) => login.toLowerCase() === me)) return [];
  const message = `#${number} is assigned to ${oneLine(assignees.join(", "))}`;
  return [{ code: "assigned", message, where: url, fix: "Ask them first, or remove the assignment" }];
}

const otherRepo = ({ slice }: ReadSlice): Warning => ({
  code: "other-repo",
  message: `Its sub-issue ${slice.id} is open in another repo, where this worker cannot go`,
  where: slice.where,
  fix: "Finish that one in its own repo. The PRD stays open until then",
});

export async function warningsOf(people: People, parent: Issue, slices: ReadSlice[]): Promise<Warning[]> {
  const ready = slices.filter(({ slice }) => slice.ready && slice.type !== "hitl");
  const work = [...new Set([parent, ...ready.map(({ issue }) => issue)])];
  return [
    ...finishedWarnings(slices.map(({ slice }) => slice)),
    ...(await Promise.all(work.map((issue) => assigned(people, issue)))).flat(),
    ...work.filter(({ byOutsider }) => byOutsider).map(outsideAuthor),
    ...slices.flatMap(({ warnings }) => warnings),
    ...slices.filter(({ issue }) => issue.open && issue.repo !== parent.repo).map(otherRepo),
  ];
}
