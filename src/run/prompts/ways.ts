// What the prompt says of the repo's conventions.
import type { Run } from "../context.ts";
import type { Conventions } from "../conventions/read.ts";
import { descriptionOf } from "../pull/regions.ts";
import { describedSoFar } from "../pull/revision.ts";
import { code } from "../words.ts";
import { data, filled, SIZES } from "./fill.ts";
import ways from "./ways.md?raw";

function changeNotes({ conventions: { changeNotes: notes } }: Run): string {
  if (!notes) return "";
  const how = notes.isFolder
    ? `add a file to ${code(`${notes.path}/`)}`
    : `add a line to the unreleased part of ${code(notes.path)}`;
  return `Where users will notice your change, ${how}, in the repo's own form, unless the branch has that already.`;
}

function template({ template }: Conventions, soFar: string): string {
  if (!template) return "";
  const ask =
    "Give the repo's pull request template as `description` in your verdict, filled in for the whole branch. Keep its headings, say only what is true, and tick no box that speaks for a person.";
  const state = soFar ? "This is how it stands:" : "This is the template:";
  return `${ask} ${state}\n\n${data(soFar || template, SIZES.list)}`;
}

/** `soFar` is the description, where the part on the template does not show it. */
function revision(title: string, soFar: string): string {
  const ask =
    "The pull request is open. Where your change makes its title, its description or an earlier summary untrue, give `description` in your verdict: what the whole branch does now. To change the title, make its first line `Title: ` and the new one. This is how they stand:";
  return `${ask}\n\n${data(`Title: ${title}\n\n${soFar}`, SIZES.list)}`;
}

export function waysPart(run: Run): string {
  const { conventions, progress } = run;
  const { guide, subjects } = conventions;
  const pull = progress.shown?.pull ?? progress.work.pull;
  const { title = pull?.title, description = descriptionOf(pull?.body) } = describedSoFar(
    progress,
    conventions.template,
  );
  const form = subjects === "conventional" ? ", with its Conventional Commits type and any scope" : "";
  return filled(ways, {
    guide: guide ? `Read ${code(guide)}, and follow what it asks of a change.` : "",
    changeNotes: changeNotes(run),
    title: `Give a \`title\` in your verdict: the subject of your commit, at most 70 characters, in the style of \`git log\`${form}.`,
    template: template(conventions, description),
    revision: pull && title ? revision(title, conventions.template ? "" : description) : "",
  });
}
