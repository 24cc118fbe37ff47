import { test } from "vitest";
import { withLocalWorld } from "./local.mjs";
import { TRACKER_KINDS } from "./world.mjs";

/** As `scenario`, in a LocalWorld. */
export function localScenario(name, options, play) {
  for (const tracker of options.tracker ? [options.tracker] : TRACKER_KINDS)
    test(`${name} (${tracker})`, () => withLocalWorld({ ...options, tracker }, play));
}
