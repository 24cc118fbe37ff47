import type { Warning } from "../../../generated/schemas.ts";
import { LABELS_DOC, SHIP_STYLE_DOC, TRACKER_DOC } from "../../../git/agent-docs.ts";
import { forecast } from "../../../model/forecast.ts";
import { isUnread, type Prd, type Slice } from "../../../model/prd.ts";
import type { CloudWorker } from "./cloud-worker.ts";
import { hookProblems, SETTINGS, SKILLS_HOOK } from "./skills-hook.ts";

const takes = (slice: Slice): boolean => slice.ready && slice.type === "afk";

/** What /tdd-parallel refuses before it starts on these slices. */
function storyWarnings(prd: Prd, running: Slice[]): Warning[] {
  if (running.length === 0 || isUnread(prd)) return [];
  const { stories, where } = prd;
  if (!stories) {
    const message = "It has no User Stories section, so the worker would refuse it";
    const fix = "Add a ## User Stories section, with an acceptance criterion under each story";
    return [{ code: "no-user-stories", message, where, fix }];
  }
  const tagged = new Set(stories.filter(({ hasCriterion }) => hasCriterion).map(({ number }) => number));
  const covered = new Set<number>();
  for (const slice of running) for (const number of slice.stories) covered.add(number);
  const untagged = [...covered].filter((number) => !tagged.has(number)).sort((a, b) => a - b);
  if (untagged.length === 0) return [];
  const which = `${untagged.length === 1 ? "story" : "stories"} ${untagged.join(", ")}`;
  const message = `It has no acceptance criterion for user ${which}, so the worker would refuse it`;
  return [{ code: "untagged-story", message, where, fix: `Add a line such as "- AC1: …" under ${which}` }];
}

/** The skills pack's `/afk-worker`. */
export const afkWorker: CloudWorker = {
  name: "afk-worker",
  docs: [TRACKER_DOC, LABELS_DOC, SHIP_STYLE_DOC],
  files: [SKILLS_HOOK, SETTINGS],
  checkFiles: hookProblems,
  own: false,
  startsFrom: ["tracking"],
  takes,
  forecast(prd) {
    const found = forecast(prd, takes);
    return { ...found, warnings: [...storyWarnings(prd, found.order), ...found.warnings] };
  },
  promptFor: ({ work }) => `/afk-worker ${work.prd.id}`,
  prompt: ({ prd }) => `/afk-worker ${prd.id}`,
};
