// AFK_HISTORIES sets how many histories each tracker gets, and AFK_FIRST_HISTORY the number of the first.
import { expect, test } from "vitest";
import { playHistory } from "./history.mjs";
import { TRACKERS, World } from "./world.mjs";

const { AFK_HISTORIES, AFK_FIRST_HISTORY } = process.env;
const histories = Number(AFK_HISTORIES ?? 150);
const first = Number(AFK_FIRST_HISTORY ?? 0);

test.each(TRACKERS)(
  `${histories} random histories on a %s tracker break no invariant, and each converges`,
  async (tracker) => {
    const totals = {};
    for (let seed = first; seed < first + histories; seed++) {
      for (const [what, times] of Object.entries(await playHistory(seed, tracker)))
        totals[what] = (totals[what] ?? 0) + times;
    }
    if (AFK_HISTORIES) return console.log(`${tracker}: ${JSON.stringify(totals)}`);
    // A generator that stopped reaching one of these would pass in silence.
    const wanted = ["crash", "blip", "refusal", "outage", "drift", "race", "worker", "destroy", "reconcile"];
    expect(Object.keys(totals)).toEqual(expect.arrayContaining(wanted));
  },
  0,
);

// Too rare for the short run. A change to the generator makes other histories of these numbers.
test.each([
  ["a create that a repair finishes", "markdown", 341],
  ["a cancel that races the user's other machine", "markdown", 718],
  ["a comment whose entry a later attempt took over", "github", 776],
  ["a worker that starts after half a cancel", "github", 5529],
  ["a frozen booking whose routine was retimed", "github", 9340],
  ["a new booking just after a refused run", "markdown", 33139],
  ["a new booking while reconcile waits", "github", 2299],
])("%s", (_name, tracker, seed) => playHistory(seed, tracker));

test("with the service down, destroy names the routine of a booking that was released from outside", async () => {
  const world = new World({ tracker: "markdown", prds: 1 });
  world.laptop.selection.prds = world.ids;
  await world.run(world.laptop, "apply");
  const [{ path, text, trigger }] = world.entries();
  const after = text.replace("claim: scheduled", "claim: tracking").replace("reconciled: -", "reconciled: 2027-01-14");
  world.branch.push("outside", world.now, { files: [{ path, after }] });
  const { result } = await world.run(world.laptop, "destroy", { faults: [{ at: 1, when: "before", kind: "outage" }] });
  expect(result).toMatchObject([
    { result: "failed", notes: expect.arrayContaining([expect.stringContaining(trigger)]) },
  ]);
});
