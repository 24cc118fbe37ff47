// Work on an open PR, such as the answer to a review, can make its title and summary untrue. The agent then revises both.
import type { RunProgress, TaskResult } from "../progress.ts";

/** The first line of a verdict's `description` may give the PR a new title. */
const TITLE_LINE = /^Title: *(.+)\s*/;

/** The newest of each that the agent gave with a commit. Before there is a PR, only a template calls for a description. */
export function describedSoFar({ tasks, work }: RunProgress, template: string | undefined) {
  const wasAsked = ({ round }: TaskResult) => template || round || work.pull;
  const given = tasks.flatMap((task) => (task.commit && wasAsked(task) && task.description) || []);
  return {
    title: given.flatMap((text) => text.match(TITLE_LINE)?.[1] ?? []).at(-1),
    description: given.map((text) => text.replace(TITLE_LINE, "")).findLast(Boolean),
  };
}
