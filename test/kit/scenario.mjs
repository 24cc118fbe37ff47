import { test } from "vitest";
import { TRACKER_KINDS, withWorld } from "./world.mjs";

/**
 * The options of a scenario in which the tracker plays no part of its own. It runs on markdown, whose claims are real
 * commits. test/histories/ plays the same commands on GitHub, in memory.
 */
export const anyTracker = { tracker: "markdown" };

/** One test for each tracker, each in a world of its own. `options` are withWorld's; `tracker` narrows it to one. */
export function scenario(name, options, play) {
  for (const tracker of options.tracker ? [options.tracker] : TRACKER_KINDS)
    test(`${name} (${tracker})`, () => withWorld({ ...options, tracker }, play));
}

export const occurrences = (text, part) => text.split(part).length - 1;
