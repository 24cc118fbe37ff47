import { describe, expect, test } from "vitest";
import { SCENES } from "./scenes.mjs";
import { sweepCrashes } from "./sweep.mjs";
import { TRACKERS } from "./world.mjs";

describe.each(TRACKERS)("on a %s tracker, killed after each change and run again", (tracker) => {
  test.each(Object.keys(SCENES))("%s", async (scene) => {
    expect((await sweepCrashes(scene, tracker)).runs).toBeGreaterThan(0);
  });
});
