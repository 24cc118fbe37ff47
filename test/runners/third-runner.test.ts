// A runner that shares the local run and that every clone can see, added with nothing but a line in the registry.
import { afterAll, beforeAll, expect, test } from "vitest";
import { planDestroy } from "../../src/plan/destroy.ts";
import { RUNNERS, rulesOf, runnerFor } from "../../src/runners/index.ts";
import { settle } from "../../src/settings/defaults.ts";
import { withAccount } from "../../src/survey/account.ts";
import { Evening } from "../kit/evening.mjs";
import { REPO, REPO_URL } from "../kit/fixtures.mjs";
import { SETTINGS } from "./local/bookings.mjs";

const { local } = RUNNERS;
const hosted = {
  ...local,
  traits: { asking: "network", visibleFrom: "repo", startsLate: true, ownRun: true },
  rules: {
    ...local.rules,
    name: "hosted",
    idPrefix: "hosted_",
    request: (job) => ({ ...local.rules.request(job), runner: "hosted" }),
  },
};

beforeAll(() => void Object.assign(RUNNERS, { hosted }));
afterAll(() => void delete RUNNERS.hosted);

test("its bookings are planned in its own terms, with claims in the ledger", () => {
  const evening = new Evening("7");
  evening.selection.runner = "hosted";
  const target = { repo: REPO, repoUrl: REPO_URL, worker: hosted.worker(), local: SETTINGS };
  const [{ request }] = evening.plan("7", { target }).changes;
  expect(rulesOf(request)).toBe(hosted.rules);
  expect(runnerFor("hosted_1")).toBe(hosted);
  expect(settle({ runner: "hosted" }).claims).toBe("ledger");
});

test("destroy leaves a teammate's booking alone, although the runner lists it", async () => {
  const evening = new Evening("12").book("12");
  const triggers = [];
  for (const id of "12") {
    triggers.push({ ...evening.routine(id), id: `hosted_${id}` });
    Object.assign(evening.entry(id), { trigger: `hosted_${id}`, mine: id === "1" });
  }
  const sources = { runner: async () => ({ list: async () => ({ triggers, cutShort: false }) }) };
  const { existing } = await withAccount(sources, evening.existing, { runners: ["hosted"], entries: [] });
  const { changes, notes } = planDestroy(existing, { repoUrl: REPO_URL, timezone: "UTC", now: evening.now });
  expect(changes.map(({ prd }) => prd)).toEqual(["1"]);
  expect(notes).toEqual(["2 stays: a teammate booked it."]);
});
