// The two trackers behind one set of methods, so that a scenario runs on either.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { markdownId, markdownSliceId, prdFiles, prdSpec, sliceBody, sliceTitle } from "./fixtures.mjs";

const statusIn = (text) => text.match(/^Status: (.*)$/m)?.[1];

function markdown(w) {
  const folder = (id) => `.scratch/${readdirSync(join(w.repo, ".scratch")).find((name) => name.startsWith(`${id}-`))}`;
  const file = (id, slice) => `${folder(id)}/${slice ? `issues/${markdownSliceId(slice)}-part.md` : "PRD.md"}`;
  return {
    id: markdownId,
    sliceId: (_id, position) => markdownSliceId(position),
    add: (specs) => Object.assign({}, ...specs.map(prdFiles)),
    state: (id, slice) => statusIn(w.read(file(id, slice))),
    comments: (id, slice) => w.read(file(id, slice)).split(/^## Comments$/m)[1] ?? "",
    setState(id, state) {
      w.commit({ [file(id)]: w.read(file(id)).replace(/^Status: .*/m, `Status: ${state}`) });
    },
    close(id) {
      w.elsewhere(w.branch, `Archive PRD ${id}`, ({ git, write }) => {
        write({ ".scratch/_done/.gitkeep": "" });
        git("mv", folder(id), ".scratch/_done/");
      });
    },
  };
}

function github(w) {
  const sliceNumber = (id, position) => Number(id) * 100 + 1000 + position;
  const issue = (id, slice) => w.github.get(slice ? sliceNumber(id, slice) : id);
  return {
    id: String,
    sliceId: (id, position) => String(sliceNumber(id, position)),
    add(specs) {
      for (const { number, title, status, body, slices } of specs.map(prdSpec)) {
        w.github.issue(number, title, { labels: [status], body });
        slices.forEach((slice, index) => {
          const text = sliceBody(slice, (position) => `#${sliceNumber(number, position)}`);
          const fields = { parent: number, labels: [slice.status], body: text };
          w.github.issue(sliceNumber(number, index + 1), sliceTitle(slice), fields);
        });
      }
      return {};
    },
    state(id, slice) {
      const { labels } = issue(id, slice);
      return ["in-progress", "scheduled", "needs-info"].find((label) => labels.includes(label)) ?? labels[0];
    },
    comments: (id, slice) => w.github.commentsOn(issue(id, slice).number).join("\n\n"),
    setState(id, state) {
      issue(id).labels = state === "scheduled" || state === "in-progress" ? ["tracking", state] : [state];
    },
    close(id) {
      for (const each of w.github.issues.values())
        if ([each.number, each.parent].includes(Number(id))) each.state = "closed";
    },
  };
}

export const TRACKERS = { markdown, github };
