// One run's facts, with as little said as a test needs.

import { observedState } from "../../src/history/state.ts";
import { parseLedger, withAuthor } from "../../src/ledger/format.ts";
import { describeRun } from "../../src/status/run.ts";
import { entryText, NIGHT, REPO_URL, SLOTS } from "../kit/fixtures.mjs";

export const PR = `${REPO_URL}/pull/90`;
export const DONE = { claim: "done", outcome: "success", pr: PR, "slices-closed": "#01" };
export const OWN = { trigger: "local_0123456789abcdef", branch: "feature/001-work", todo: "-" };
export const after = (minutes) => Date.parse(SLOTS[0]) + minutes * 60_000;

export function entry(fields = {}, { night = NIGHT, mine = true } = {}) {
  const text = entryText({ id: "001", trigger: "trig_1", slot: SLOTS[0], ...fields });
  const [parsed] = parseLedger(new Map([[`.afk-runs/${night}/${fields.id ?? "001"}.md`, text]])).entries;
  return withAuthor({ ...parsed, listed: true }, () => ({ mine, at: 0 }));
}

export const slice = (id, more) => ({ id, where: id, open: true, ready: true, verifyAfter: "ci", ...more });
export const prd = (more) => ({ id: "001", title: "One", role: "tracking", slices: [slice("01")], ...more });
export const checks = (result, more) => ({
  result,
  failed: result === "failed" ? ["e2e"] : [],
  incomplete: false,
  ...more,
});

export const verdicts = (more) => ({ approvals: [], changesRequestedBy: [], ...more });

export const pull = (more) => ({
  ...{ number: 90, url: PR, state: "open", draft: false, body: "", sha: "abc", closes: [] },
  ...{ branch: "feature/001-work", base: "main" },
  ...more,
});

export function run(fields, { now = after(600), mine, habits, ...more } = {}) {
  const facts = { entry: entry(fields, { mine }), earlier: [], halts: [], prd: prd(), verdicts: verdicts(), ...more };
  const state = observedState(facts.entry, facts.observation, facts, now);
  return describeRun({ ...facts, state }, { runner: "local", hasSelection: false, ...habits }, now);
}
