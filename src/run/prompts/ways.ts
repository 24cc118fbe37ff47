// What the prompt says of the repo's conventions.
import type { Run } from "../context.ts";
import { descriptionOf } from "../pull/regions.ts";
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

function template({ conventions, progress }: Run): string {
  if (!conventions.template) return "";
  const soFar =
    progress.tasks.findLast((task) => task.description)?.description ?? descriptionOf(progress.work.pull?.body);
  const ask =
    "Give the repo's pull request template as `description` in your verdict, filled in for the whole branch. Keep its headings, say only what is true, and tick no box that speaks for a person.";
  const state = soFar ? "This is how it stands:" : "This is the template:";
  return `${ask} ${state}\n\n${data(soFar || conventions.template, SIZES.list)}`;
}

export function waysPart(run: Run): string {
  const { guide, subjects } = run.conventions;
  const form = subjects === "conventional" ? ", with its Conventional Commits type and any scope" : "";
  return filled(ways, {
    guide: guide ? `Read ${code(guide)}, and follow what it asks of a change.` : "",
    changeNotes: changeNotes(run),
    title: `Give a \`title\` in your verdict: the subject of your commit, at most 70 characters, in the style of \`git log\`${form}.`,
    template: template(run),
  });
}
