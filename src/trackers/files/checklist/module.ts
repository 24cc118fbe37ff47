import type { TrackerModule } from "../../tracker.ts";
import { attempt } from "../attempt.ts";
import { present, type SpecLayout } from "./layout.ts";
import { planFolders, TASKS } from "./plans.ts";

export function specModule(layout: SpecLayout): TrackerModule {
  const { name, named, roots, shared, marker, makeTasks } = layout;
  const example = `${roots[0]}/NAME/${TASKS}`;
  return {
    folders: roots.filter((root) => !roots.some((other) => root.startsWith(`${other}/`))),
    claims: "ledger",
    ownWorkersOnly: true,
    async detect({ has, checkout }) {
      const hasTasks = () =>
        planFolders(checkout, layout).some((folder) => present(checkout, folder, [TASKS]).length > 0);
      return (await has(marker)) || attempt([], hasTasks) === true;
    },
    words: {
      place: `${name} plans under ${roots[0]}/`,
      heading: `# Issue tracker: ${name}`,
      guide: `Work is planned with ${name}, in a folder under \`${roots[0]}/\` for each feature.

- Its \`${TASKS}\` lists the tasks, which are done in order.
- A task is closed by ticking its box. Nothing else in the file changes, and nothing is archived.
- A task that is marked as manual is a person's, and stays open.
`,
      named,
      firstPrd: `write ${example} with ${makeTasks}. Push it, then run: afk init`,
      emptyQueue: () =>
        `afk read ${roots[0]}/ on origin's default branch, and found no plan. Write ${example} with ${makeTasks}, then commit and push it.`,
    },
    async open({ repo, clock }) {
      const [{ specTracker }, { recentPlans }, files] = await Promise.all([
        import("./tracker.ts"),
        import("./recent.ts"),
        repo.onOrigin([...roots, ...shared], new RegExp(`/tasks\\.md$|${layout.reads.source}`, "i")),
      ]);
      return specTracker(files, layout, () => recentPlans(repo, layout, clock.now()));
    },
  };
}
