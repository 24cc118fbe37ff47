// A markdown tracker over files in memory.

import { ROLES } from "../../src/model/prd.ts";
import { markdownTracker } from "../../src/trackers/files/markdown/index.ts";

export const PARENT = ".scratch/001-shop/PRD.md";
export const ISSUES = ".scratch/001-shop/issues";

/** A file whose content is an Error throws it when read. */
export const filesIn = (files) => ({
  list(folder) {
    const below = Object.keys(files).filter((path) => path.startsWith(`${folder}/`));
    const parts = below.map((path) => path.slice(folder.length + 1).split("/"));
    return [...new Map(parts.map(([name, deeper]) => [name, { name, isFolder: deeper !== undefined }])).values()];
  },
  read(path) {
    if (files[path] instanceof Error) throw files[path];
    return files[path];
  },
});

export function scratch(initial, { labels = {}, divergence = {}, issues } = {}) {
  const files = { ...initial };
  const history = Object.fromEntries(Object.entries(files).map(([path, text]) => [path, [text]]));
  const checkout = {
    ...filesIn(files),
    divergence: async () => ({ files: [], ignored: [], ...divergence }),
    history: async (path) => history[path] ?? [],
    async draft({ path, edit }) {
      files[path] = edit(files[path]);
    },
    async commit(edits) {
      for (const { path, edit } of edits) {
        files[path] = edit(files[path]);
        history[path].unshift(edit(history[path][0]));
      }
    },
  };
  const tracker = markdownTracker(
    checkout,
    { ...Object.fromEntries(ROLES.map((role) => [role, role])), ...labels },
    issues,
  );
  const read = () => tracker.read({ own: true });
  const first = async () => (await read())[0];
  const edit = async (change) => tracker.commit([{ prd: await first(), ...change }], "Edit");
  return { files, tracker, read, first, edit };
}
