import { describe, expect, test } from "vitest";
import { FAILURES } from "./process.mjs";
import { INTRUSIONS, SCENES, sweep } from "./sweep.mjs";
import { TRACKERS } from "./world.mjs";

const kinds = process.env.AFK_HISTORIES ? [...FAILURES, ...Object.keys(INTRUSIONS)] : ["crash"];

describe.each(TRACKERS)(`on a %s tracker, with ${kinds.join(", ")} before and after every effect`, (tracker) => {
  test.each(Object.keys(SCENES))(
    "%s",
    async (scene) => {
      const runs = await sweep(scene, tracker, kinds);
      expect(runs).toBeGreaterThan(0);
      if (process.env.AFK_HISTORIES) console.log(`${tracker}, ${scene}: ${runs} runs`);
    },
    0,
  );
});
