import type { Diagnostic, Warning } from "../../../generated/schemas.ts";
import { LABELS_DOC, SHIP_STYLE_DOC, TRACKER_DOC } from "../../../git/agent-docs.ts";
import { forecast } from "../../../model/forecast.ts";
import { isUnread, type Prd, type Slice } from "../../../model/prd.ts";
import type { CloudWorker } from "./index.ts";
import { ruleAdvice, ruleProblems } from "./permission-rules.ts";
import { hookAdvice, hookProblems, SETTINGS, SKILLS_HOOK } from "./skills-hook.ts";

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
  const covered = new Set(running.flatMap((slice) => slice.stories));
  const untagged = [...covered].filter((number) => !tagged.has(number)).sort((a, b) => a - b);
  if (untagged.length === 0) return [];
  const which = `${untagged.length === 1 ? "story" : "stories"} ${untagged.join(", ")}`;
  const message = `It has no acceptance criterion for user ${which}, so the worker would refuse it`;
  return [{ code: "untagged-story", message, where, fix: `Add a line such as "- AC1: …" under ${which}` }];
}

/** /tdd-parallel knows only the PRD's own closed slices, and takes any other blocker for an open one. */
function closedBlockerWarnings({ slices }: Prd): Warning[] {
  return slices.flatMap((slice) => {
    if (!slice.closedOutside?.length || !takes(slice)) return [];
    const blockers = slice.closedOutside.map((text) => `"${text}"`).join(", ");
    const message = `Slice ${slice.id} is blocked by ${blockers}, closed but outside this PRD, so the worker would halt`;
    return { code: "closed-blocker", message, where: slice.where, fix: "Remove the blocker, as it is done" } as const;
  });
}

const MAY_NOT_FINISH: Diagnostic = {
  summary: "/afk-worker may not be able to finish a cloud run",
  detail:
    "In the pack as of June 2026, it starts /tdd-parallel, which a model may not invoke. That skill also refuses a detached HEAD, and opens its PR with gh, which gets 403 in the cloud. This was read from the skills, and not run.",
  fix: "Try one PRD first, or write `worker: builtin` in docs/agents/remote-env.md and run afk setup.",
};

/** The skills pack's `/afk-worker`. */
export const afkWorker: CloudWorker = {
  name: "afk-worker",
  docs: [TRACKER_DOC, LABELS_DOC, SHIP_STYLE_DOC],
  files: [SKILLS_HOOK, SETTINGS],
  checkFiles: (read) => [...hookProblems(read), ...ruleProblems(read(SETTINGS))],
  advice: (read) => [MAY_NOT_FINISH, ...hookAdvice(read(SKILLS_HOOK)), ...ruleAdvice(read(SETTINGS))],
  own: false,
  startsFrom: ["tracking"],
  takes,
  forecast(prd) {
    const found = forecast(prd, takes);
    return {
      ...found,
      warnings: [...storyWarnings(prd, found.order), ...closedBlockerWarnings(prd), ...found.warnings],
    };
  },
  promptFor: ({ work }) => `/afk-worker ${work.prd.id}`,
};
