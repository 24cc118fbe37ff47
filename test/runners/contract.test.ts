// What the planner and the executor rely on, whichever runner a booking has.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { AfkError } from "../../src/core/diagnostics.ts";
import { HOUR } from "../../src/core/time.ts";
import { isPlan } from "../../src/generated/plan.js";
import { openRepo } from "../../src/git/repo.ts";
import { RUNNERS, rulesFor, rulesOf } from "../../src/runners/index.ts";
import { localRunner } from "../../src/runners/local/runner.ts";
import { changeBooking } from "../../src/runners/local/store.ts";
import { routinesRunner } from "../../src/runners/routines/runner.ts";
import { WORKERS } from "../../src/runners/routines/workers/index.ts";
import { LocalStore, localRunnerOf } from "../histories/local.mjs";
import { Evening } from "../kit/evening.mjs";
import { ENVIRONMENT, EVENING, NIGHT, REPO, REPO_URL, SLOTS, ZONE } from "../kit/fixtures.mjs";
import { Service } from "../kit/service.mjs";
import { inMemory } from "./actions/memory.mjs";
import { SETTINGS, useHome } from "./local/bookings.mjs";

const RULES = Object.fromEntries(Object.entries(RUNNERS).map(([name, { rules }]) => [name, rules]));
const home = useHome();
const clock = { now: () => Date.parse(EVENING), sleep: async () => {} };
const terminal = { interactive: false, progress() {}, notice() {} };
const SLOT = Date.parse(SLOTS[0]);
const TARGET = { repo: REPO, repoUrl: REPO_URL, worker: WORKERS.builtin, environment: ENVIRONMENT, local: SETTINGS };
const OPTIONS = { clearConnectors: true, rewrite: false };

/** Each opens a runner, and gives a way to make a trigger fire at its slot. */
const SUBJECTS = {
  routines() {
    const service = new Service({ now: clock.now });
    return {
      runner: routinesRunner({ clock, terminal, relay: { call: service.transport } }),
      fire: (id) => service.fire(id),
    };
  },
  async local() {
    const root = join(home(), "shop");
    execFileSync("git", ["init", "-q", root]);
    execFileSync("git", ["-C", root, "remote", "add", "origin", `git@github.com:${REPO}.git`]);
    const runner = localRunner({ repo: await openRepo(root), clock, terminal });
    return { runner, fire: (id) => changeBooking(id, () => ({ state: "started", startedAt: SLOT })) };
  },
  actions() {
    const { runner, hosting, place, tick } = inMemory();
    hosting.isOn = true;
    // The executor pushes a booking's entry between making it and arming it.
    const create = async (request) => place(await runner.create(request));
    return { runner: { ...runner, create }, fire: () => tick(SLOTS[0]) };
  },
  "local, as the histories have it"() {
    const store = new LocalStore("test");
    const fire = (id) => Object.assign(store.bookings.get(id), { state: "started", startedAt: SLOT });
    return { runner: localRunnerOf(store, async (_label, act) => act()), fire };
  },
};

function jobOf(fields) {
  const prd = new Evening("7").prd("7");
  const work = { kind: "build", todo: [], prd, branch: "feature/7", failedChecks: [], reviews: [], answers: [] };
  const place = { night: NIGHT, slot: SLOT, closes: SLOT + 12 * HOUR, timezone: ZONE };
  return { key: "00000000-0000-4000-8000-000000000001", ...place, target: TARGET, work, ...fields };
}

test("every runner of the registry is held to this", () => {
  expect(Object.keys(SUBJECTS)).toEqual(expect.arrayContaining(Object.keys(RULES)));
});

describe.each(Object.entries(RULES))("the rules of %s", (name, rules) => {
  const request = rules.request(jobOf());

  test("make a request that a plan can store, and that leads back to them", () => {
    const evening = new Evening("7");
    evening.selection.runner = name;
    const stored = JSON.parse(JSON.stringify(evening.plan("7", { target: TARGET })));
    expect(isPlan(stored)).toBe(true);
    expect(rulesOf(stored.changes[0].request)).toBe(rules);
    expect(rules.keyOf(request)).toBe(jobOf().key);
  });

  test("count the model and the note as substance, and neither the time nor the key", () => {
    const isSame = (fields) => rules.substanceOf(rules.request(jobOf(fields))) === rules.substanceOf(request);
    expect(isSame({ key: "another" })).toBe(true);
    expect(rules.substanceOf(rules.movedTo(request, SLOTS[1]))).toBe(rules.substanceOf(request));
    expect(isSame({ model: "opus" })).toBe(false);
    expect(isSame({ work: { ...jobOf().work, note: "Keep the old URL." } })).toBe(false);
  });
});

describe.each(Object.entries(SUBJECTS))("the runner %s", (name, open) => {
  const rules = RULES[name.split(",")[0]];
  const request = rules.request(jobOf());
  const wrong = (trigger, wanted) => rules.differences(trigger, wanted, OPTIONS).map(({ field }) => field);

  async function booked(wanted = request) {
    const { runner, fire } = await open();
    const { id } = await runner.create(wanted);
    return { runner, fire, id, echo: await runner.arm(id, wanted, OPTIONS) };
  }

  test("creates a trigger switched off, which its list shows at once with its PRD, repo and key", async () => {
    const { runner } = await open();
    expect(await runner.list()).toEqual({ triggers: [], cutShort: false });
    const created = await runner.create(request);
    expect(created).toMatchObject({ enabled: false, prd: "7", repoUrl: REPO_URL, key: jobOf().key });
    expect(created.firedAt).toBeUndefined();
    expect((await runner.list()).triggers).toEqual([created]);
    expect(Object.values(RULES).filter(({ idPrefix }) => created.id.startsWith(idPrefix))).toEqual([
      rulesFor(created.id),
    ]);
    expect(rulesFor(created.id)).toBe(rules);
  });

  test("arms it at the slot, with an echo that is what it holds, and may do so twice", async () => {
    const { runner, id, echo } = await booked();
    expect(echo).toMatchObject({ id, enabled: true, runOnceAt: SLOT, nextRunAt: SLOT });
    expect(wrong(echo, request)).toEqual([]);
    expect(await runner.arm(id, request, OPTIONS)).toEqual(echo);
    expect(await runner.get(id)).toEqual(echo);
  });

  test("moves it with no other change, unless it is told to rewrite it", async () => {
    const { runner, id, echo } = await booked();
    const changed = rules.movedTo(rules.request(jobOf({ model: "opus" })), SLOTS[1]);
    expect(wrong(echo, changed)).toEqual(["time", "model"]);
    expect(wrong(await runner.arm(id, changed, OPTIONS), changed)).toEqual(["model"]);
    expect(wrong(await runner.arm(id, changed, { ...OPTIONS, rewrite: true }), changed)).toEqual([]);
  });

  test.each([undefined, "claude-opus-4", "claude-opus"])(
    "sees a change of model to %s, and makes it",
    async (model) => {
      const { runner, id, echo } = await booked(rules.request(jobOf({ model: "claude-opus-4-5" })));
      const changed = rules.request(jobOf({ model }));
      expect(wrong(echo, changed)).toEqual(["model"]);
      expect(wrong(await runner.arm(id, changed, { ...OPTIONS, rewrite: true }), changed)).toEqual([]);
    },
  );

  test("switches it off, twice if need be, and can arm it again", async () => {
    const { runner, id } = await booked();
    for (const _ of [1, 2]) expect(wrong(await runner.disarm(id), request)).toEqual(["enabled"]);
    expect((await runner.list()).triggers).toMatchObject([{ enabled: false, firedAt: undefined }]);
    expect(wrong(await runner.arm(id, request, OPTIONS), request)).toEqual([]);
  });

  test("says so where a trigger fired before it could be switched off", async () => {
    const { runner, fire, id } = await booked();
    await fire(id);
    const fired = await runner.disarm(id);
    expect(fired).toMatchObject({ enabled: false, firedAt: SLOT });
    expect(fired.refused).toBeFalsy();
  });

  test("has nothing to show or switch off for somebody else's trigger, and refuses to arm it", async () => {
    const { runner, id } = await booked();
    expect(await runner.get(`${id}0`)).toBeUndefined();
    expect(await runner.disarm(`${id}0`)).toBeUndefined();
    await expect(runner.arm(`${id}0`, request, OPTIONS)).rejects.toBeInstanceOf(AfkError);
  });
});
