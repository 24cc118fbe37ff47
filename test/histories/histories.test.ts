// A quick share of the histories. `npm run histories` plays many more.
import { expect, test } from "vitest";
import { playHistory } from "./history.mjs";
import { playOnActions } from "./on-actions.mjs";
import { TRACKERS } from "./world.mjs";

const HISTORIES = 100;

/** A generator that stopped reaching one of these would pass in silence. */
const WANTED = [
  ...["crash", "blip", "refusal", "outage", "race", "drift", "hold", "email", "stranger", "ledger deleted"],
  ...["worker", "local run", "question", "follow-up", "teammate's file"],
  ...["destroy", "release", "import", "reconcile", "answer", "run"],
];

test.each(TRACKERS)(
  `${HISTORIES} random histories on a %s tracker break no invariant, and each converges`,
  async (tracker) => {
    const seen = new Set();
    for (let seed = 0; seed < HISTORIES; seed++) for (const what in await playHistory(seed, tracker)) seen.add(what);
    expect([...seen]).toEqual(expect.arrayContaining(WANTED));
  },
  0,
);

const ON_ACTIONS = [
  ...["crash", "outage", "race", "drift", "destroy", "release", "run", "late tick", "doubled tick", "lost tick"],
  ...["job dies", "job is cancelled", "continued", "given up", "missed", "success"],
];

test.each(TRACKERS)(
  `${HISTORIES / 2} random histories on a %s tracker and GitHub Actions break no invariant, and each converges`,
  async (tracker) => {
    const seen = new Set();
    for (let seed = 0; seed < HISTORIES / 2; seed++)
      for (const what in await playOnActions(seed, tracker)) seen.add(what);
    expect([...seen]).toEqual(expect.arrayContaining(ON_ACTIONS));
  },
  0,
);
