import { describe, expect, test } from "vitest";
import { outlookOf } from "../../../src/runners/routines/outlook.ts";
import { routinesRules } from "../../../src/runners/routines/rules.ts";
import { routinesRunner } from "../../../src/runners/routines/runner.ts";
import { WORKERS } from "../../../src/runners/routines/workers/index.ts";
import { ENVIRONMENT, EVENING, REPO_URL, SLOTS, workerBody } from "../../kit/fixtures.mjs";
import { Service } from "../../kit/service.mjs";

const LIMIT = "ROUTINE_RUN_FAILURE_REASON_USAGE_LIMIT_REACHED";

/** `meanwhile` holds what happens during each of the runner's pauses. */
function connect() {
  const service = new Service({ now: () => EVENING });
  const meanwhile = [];
  const runner = routinesRunner({
    clock: { now: () => Date.parse(EVENING), sleep: async () => meanwhile.shift()?.() },
    terminal: { progress() {}, notice() {} },
    site: async () => ({ repoUrl: REPO_URL, environment: ENVIRONMENT }),
    relay: { call: service.transport, version: async () => "unknown" },
  });
  const book = () => service.add({ ...workerBody({ id: "001", slot: SLOTS[0] }), enabled: true });
  return { service, runner, meanwhile, book };
}

async function linesOf(log) {
  const lines = [];
  for await (const line of log) lines.push(line);
  return lines;
}

test("a request keeps its substance when it is moved or planned again, and a prompt in doubt stays", () => {
  const target = { repo: "acme/shop", repoUrl: REPO_URL, environment: ENVIRONMENT, worker: WORKERS["afk-worker"] };
  const job = { key: "one", slot: Date.parse(SLOTS[0]), target, work: { prd: { id: "001" } } };
  const { request, substanceOf, movedTo, keyOf, promptOf } = routinesRules;
  expect([keyOf(request(job)), promptOf(request(job))]).toEqual(["one", "/afk-worker 001"]);
  expect(substanceOf(movedTo(request({ ...job, key: "two" }), SLOTS[1]))).toBe(substanceOf(request(job)));
  expect(substanceOf(request({ ...job, model: "opus" }))).not.toBe(substanceOf(request(job)));
  expect(promptOf(request(job, { prompt: "as it was" }))).toBe("as it was");
});

test("the list is read once until a write, and shows no credentials", async () => {
  const { service, runner, book } = connect();
  const id = book();
  service.get(id).job_config.ccr.session_context.sources[0].git_repository.url = "https://me:p@ss@github.com/a/b?t=1";
  await runner.checks();
  expect((await runner.list()).triggers).toMatchObject([{ prd: "001", repoUrl: "https://github.com/a/b" }]);
  await runner.disarm(id);
  expect([(await runner.list()).triggers[0].enabled, service.calls.length]).toEqual([false, 3]);
});

describe("a run's report", () => {
  const fired = { enabled: false, last_fired_at: SLOTS[0] };
  test.each([
    [{}, "armed", undefined],
    [{ enabled: false }, "off", /switched off/],
    [{ enabled: false, ended_reason: "auto_disabled_repo_access" }, "off", /web-setup/],
    [{ suspension_reason: "PLAN_ENDED" }, "armed", /plan ended/],
    [fired, "running", /log ends: "Starting \/ Unknown skill"/],
    [{ ...fired, last_run: { status: "SOMETHING_NEW", failure_reason: "X_UNSPECIFIED" } }, "running", /^Its log/],
    [{ ...fired, last_run: { status: "ROUTINE_RUN_STATUS_SUCCEEDED" } }, "ended", /Unknown skill/],
    [{ ...fired, last_run: { status: "FAILED", failure_reason: LIMIT } }, "ended", /usage limit reached/],
  ])("%j is %s", async (fields, state, words) => {
    const { service, runner, book } = connect();
    const id = book();
    Object.assign(service.get(id), fields);
    service.logs[id] = "Starting\r\n\n\u001b[31mUnknown skill\u001b[0m\n";
    expect(await runner.report(id)).toEqual({
      state,
      reason: words && expect.stringMatching(words),
      url: expect.stringContaining(fields.last_fired_at ? "/code/session_" : "/routines/trig_"),
    });
  });

  test("does without a log that claude cannot fetch", async () => {
    const { service, runner, book } = connect();
    const id = book();
    service.refuseRun(id);
    service.fail({ action: "list_runs", status: 400 });
    expect((await runner.report(id)).reason).toMatch(/usage limit.*still armed/);
    expect((await runner.report("trig_other")).state).toBe("gone");
  });
});

test("a log is followed to the run's end, each line once", async () => {
  const { service, runner, meanwhile, book } = connect();
  const id = book();
  const step = (log, options) => () => {
    service.logs[id] = log;
    service.fire(id, options);
  };
  expect(await linesOf(runner.log(id, { follow: false }))).toEqual([expect.stringContaining("has not fired")]);
  meanwhile.push(step("a\nb", { status: "RUNNING" }), () => {}, step("b\nc", { failureReason: LIMIT }));
  const lines = await linesOf(runner.log(id, { follow: true }));
  expect(lines.slice(1).join("|")).toMatch(/^Session: https:\S+\|a\|b\|c\|The service says: usage limit reached\.$/);
});

test("a log of many pages is read whole, also where it grows by several between two looks", async () => {
  const { service, runner, meanwhile, book } = connect();
  const id = book();
  const all = Array.from({ length: 1000 }, (_, index) => `line ${index}`);
  const upTo = (end, status) => () => {
    service.logs[id] = all.slice(0, end).join("\n");
    service.fire(id, { status });
  };
  upTo(450, "RUNNING")();
  meanwhile.push(upTo(1000, "SUCCEEDED"));
  expect((await linesOf(runner.log(id, { follow: true }))).slice(1)).toEqual(all);
});

describe("the live test", () => {
  const ALL = "passed passed passed passed passed";
  test.each([
    ["private\nAFK-DOCTOR clone=yes push=no github=yes", undefined, `${ALL} passed failed passed`],
    [
      "private\nAFK-DOCTOR clone=? push=? github=?",
      undefined,
      "passed passed passed passed failed skipped skipped skipped",
    ],
    ["", { action: "create", status: 400 }, "failed skipped skipped skipped skipped skipped skipped skipped"],
    ["", { action: "create", ignore: ["run_once_at"] }, "passed failed skipped passed skipped skipped skipped skipped"],
    [
      "",
      { action: "update", ignore: ["clear_mcp_connections"] },
      "passed passed failed passed skipped skipped skipped skipped",
    ],
    [
      "",
      { action: "update", status: 400, applied: true },
      "passed passed failed passed skipped skipped skipped skipped",
    ],
    ["", { action: "run", status: 500 }, "passed passed passed passed failed skipped skipped skipped"],
  ])("with the log %j and the fault %j, it names the step and leaves nothing armed", async (log, fault, results) => {
    const { service, runner } = connect();
    service.testRunLog = log;
    if (fault) service.fail(fault);
    const checks = await runner.liveChecks(async () => {});
    expect(checks.map(({ result }) => result).join(" ")).toBe(results);
    expect(JSON.stringify(checks)).not.toContain("private");
    expect(service.routines.filter(({ enabled }) => enabled)).toEqual([]);
    expect(service.calls.filter(({ action }) => action === "run").length).toBeLessThan(2);
  });
});

describe("the outlook", () => {
  const slots = SLOTS.slice(0, 3).map(Date.parse);
  const paid = { extra_usage: { is_enabled: true } };
  const until = (utilization, resets_at) => ({ seven_day: { utilization, resets_at } });
  test.each([
    [null, /^$/],
    [{ seven_day: "odd", five_hour: { utilization: 100, resets_at: null } }, /^$/],
    [until(50, SLOTS[2]), /^$/],
    [until(100, SLOTS[0]), /^$/],
    [until(100, SLOTS[2]), /2 runs would be rejected/],
    [until(95, SLOTS[1]), /1 run may be cut off/],
    [{ ...until(100, null), ...paid }, /3 runs would be billed as paid extra usage/],
    [{ ...until(5, null), ...paid }, /^Extra usage is on/],
  ])("of %j", (limits, words) => {
    const { notes, warnings } = outlookOf(limits, slots);
    expect([...notes, ...warnings.map(({ detail }) => detail)].join()).toMatch(words);
  });
});
