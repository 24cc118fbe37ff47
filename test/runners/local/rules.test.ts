import { expect, test } from "vitest";
import { outlookOf } from "../../../src/runners/local/outlook.ts";
import { localRules } from "../../../src/runners/local/rules.ts";
import { SLOTS } from "../../kit/fixtures.mjs";
import { request, SETTINGS } from "./bookings.mjs";

const stored = request({ model: "opus-4", note: "Keep the URL.", settings: { ...SETTINGS, install: "npm ci" } });
const differences = (fields) =>
  localRules.differences({ id: "local_1", enabled: true, request: stored }, { ...stored, ...fields }, {});

test.each([
  [{ key: "another plan" }, []],
  [{ settings: Object.fromEntries(Object.entries(stored.settings).reverse()) }, []],
  [{ repoUrl: stored.repoUrl.toUpperCase() }, []],
  [{ slot: SLOTS[1] }, ["time"]],
  [{ closes: SLOTS[5] }, ["time"]],
  [{ model: "opus" }, ["model"]],
  [{ model: undefined }, ["model"]],
  [{ note: undefined }, ["prompt"]],
  [{ unlock: [".github"] }, ["prompt"]],
  [{ mend: true }, ["prompt"]],
  [{ outsiders: { 23: "a digest" } }, ["outsiders"]],
  [{ settings: SETTINGS }, ["settings"]],
])("%j differs in %j", (fields, expected) => {
  expect(differences(fields).map(({ field }) => field)).toEqual(expected);
});

test("a difference names the settings that changed", () => {
  expect(differences({ settings: { ...SETTINGS, check: null } })[0].message).toMatch(/: check, install\.$/);
});

test("two plans agree whatever their keys and slots", () => {
  const substance = (fields) => localRules.substanceOf({ ...stored, ...fields });
  expect(substance({ key: "other", slot: SLOTS[2] })).toBe(substance());
  expect(substance({ settings: SETTINGS })).not.toBe(substance());
});

const confined = { env: [], hosts: [], write: [] };
const outlook = (settings, given) =>
  outlookOf(
    { ...SETTINGS, sandbox: confined, ...settings },
    {
      agent: { name: "claude", cost: "reported" },
      account: { pays: "api-key", payer: "your API key" },
      isBooked: true,
      canKeepAwake: true,
      ...given,
    },
  );

test("the plan shows the agent, who pays, the budget and every command", () => {
  expect(outlook({ install: "npm ci", notify: "mail me" })).toEqual({
    terms: {
      agent: "`claude`, paid by your API key, at most $25 a run",
      inspector: "none, so nothing holds the work against its PRD",
      install: "`npm ci`",
      check: "`npm test`",
      notify: "`mail me`",
      sandbox: "on",
      finally: "the open PRs are checked together",
      machine: "asked to stay awake, but a closed lid or a reboot stops it",
    },
    notes: [],
    warnings: [],
  });
});

test.each([
  [{ sandbox: "off" }, {}, "off: the agent and the check can do all"],
  [{ sandbox: { ...confined, env: ["KEY"], hosts: ["a.example"] } }, {}, "lets in: env KEY; hosts a.example"],
  [{ check: null }, {}, "unverified"],
  [{ overage: "allow" }, {}, "paid extra usage"],
  [{}, { canKeepAwake: false }, "cannot keep it awake"],
  [{}, { needsLogin: true }, "forwarded ssh agent"],
  [{ budget: 5 }, { agent: { name: "my-agent", cost: "unknown" } }, "no budget can stop a run"],
  [{}, { agent: { name: "codex", cost: "estimated" } }, "at most $25 a run, estimated from its tokens"],
  [{}, { account: { pays: "login", expiresAt: 1 }, endsAt: 2 }, "The login of claude expires"],
  [{ unlock: ["keys"], copy: [".env"] }, {}, '".env, from your checkout","unlock":"keys, with no scan'],
])("the plan tells of %j %j", (settings, given, text) => {
  expect(JSON.stringify(outlook(settings, given))).toContain(text);
});
