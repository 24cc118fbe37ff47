import { describe, expect, test } from "vitest";
import { AfkError, Outage } from "../../../src/core/diagnostics.ts";
import { MINUTE } from "../../../src/core/time.ts";
import { routinesClient } from "../../../src/runners/routines/client.ts";
import { differences, START_DELAY } from "../../../src/runners/routines/compare.ts";
import { routineBody, workerPrd } from "../../../src/runners/routines/request.ts";
import { ENVIRONMENT, EVENING, REPO_URL, SLOTS, workerBody } from "../../kit/fixtures.mjs";
import { Service } from "../../kit/service.mjs";

const order = {
  prd: "001",
  slot: SLOTS[0],
  prompt: "/afk-worker 001",
  environment: ENVIRONMENT,
  repoUrl: REPO_URL,
  uuid: "u-1",
};
const body = routineBody(order);
const ARM = { clearConnectors: true, rewrite: false };

function connect() {
  const service = new Service({ now: () => EVENING, lost: () => new AfkError({ summary: "No reply" }) });
  const slept = [];
  const notices = [];
  const clock = { now: () => Date.parse(EVENING), sleep: async (ms) => slept.push(ms) };
  const routines = routinesClient(service.transport, clock, { notice: (line) => notices.push(line) });
  const actions = () => service.calls.map(({ action }) => action).join(" ");
  const crowd = () =>
    Array.from({ length: 21 }, (_, id) => service.add(workerBody({ id, slot: SLOTS[5], uuid: `other-${id}` })));
  return { service, routines, slept, notices, actions, crowd };
}

const errorOf = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );

describe("a booking's calls", () => {
  test.each([false, true])("create switched off, then arm as planned (session_request: %s)", async (sessionRequest) => {
    const { service, routines, actions } = connect();
    service.sessionRequest = sessionRequest;
    const created = await routines.create(body);
    expect(created).toMatchObject({ enabled: false, nextRunAt: undefined, key: "u-1", connectors: ["Calendar"] });
    expect(differences(await routines.arm(created.id, body, ARM), body, ARM)).toEqual([]);
    expect(actions()).toBe("create update");
    expect(service.calls[1].body).toEqual({ enabled: true, run_once_at: SLOTS[0], clear_mcp_connections: true });
  });

  test("a rewrite sends the job, and connectors can stay", async () => {
    const { routines } = connect();
    const { id } = await routines.create(body);
    const echo = await routines.arm(id, routineBody({ ...order, prompt: "new" }), {
      clearConnectors: false,
      rewrite: true,
    });
    expect(echo).toMatchObject({ prompt: "new", connectors: ["Calendar"] });
  });

  test("a routine that the service creates switched on is switched off", async () => {
    const { service, routines } = connect();
    service.fail({ action: "create", ignore: ["enabled"] });
    await routines.create(body);
    expect(service.armed()).toEqual([]);
  });

  test("a disarm believes only the echo", async () => {
    const { service, routines } = connect();
    const id = service.add(body);
    service.fail({ ignore: ["enabled"] });
    await expect(routines.disarm(id)).rejects.toThrow(/switched on/);
  });

  test("a routine that is gone", async () => {
    const { routines } = connect();
    expect([await routines.get("trig_gone"), await routines.disarm("trig_gone")]).toEqual([undefined, undefined]);
    await expect(routines.arm("trig_gone", body, ARM)).rejects.toThrow(/gone/);
  });

  test("a fired routine has its time, with or without last_fired_at", async () => {
    const { service, routines } = connect();
    const id = service.add(body);
    service.startDelay = MINUTE;
    service.fire(id, { failureReason: "NEW_REASON" });
    expect(await routines.get(id)).toMatchObject({
      firedAt: Date.parse(SLOTS[0]) + MINUTE,
      lastRun: { failureReason: "NEW_REASON" },
    });
    service.get(id).last_fired_at = "0001-01-01T00:00:00Z";
    expect((await routines.get(id)).firedAt).toBe(Date.parse(SLOTS[0]));
  });

  test.each(["", "../other", "trig 1", "trig_1\nclaim: done"])("the id %j makes no call", async (id) => {
    const { routines, actions } = connect();
    await expect(routines.get(id)).rejects.toThrow(/not the id/);
    expect(actions()).toBe("");
  });
});

describe.each([{ status: 502 }, { drop: true }])("after %j", (fault) => {
  test("a read backs off, and gives up after three tries", async () => {
    const { service, routines, slept, actions } = connect();
    service.fail({ ...fault, times: 5 });
    expect(await errorOf(routines.list())).not.toBeInstanceOf(Outage);
    expect([actions(), slept]).toEqual(["list list list", [400, 1200]]);
    expect(await routines.list()).toEqual({ triggers: [], cutShort: false });
  });

  test("a create that happened is found", async () => {
    const { service, routines, actions, crowd } = connect();
    crowd();
    service.fail({ ...fault, applied: true });
    expect((await routines.create(body)).key).toBe("u-1");
    expect(actions()).toBe("create list");
  });

  test("a create is repeated where the whole list lacks it", async () => {
    const { service, routines, actions } = connect();
    service.fail(fault);
    await routines.create(body);
    expect([actions(), service.routines.length]).toEqual(["create list create", 1]);
  });

  test("a create is not repeated for ever", async () => {
    const { service, routines, actions } = connect();
    service.fail({ ...fault, action: "create", times: 99 });
    await errorOf(routines.create(body));
    expect(actions()).toBe("create list create list create list");
  });

  test.each([
    ["is cut short", ({ crowd }) => crowd()],
    ["fails", ({ service }) => service.fail({ action: "list", status: 500, times: 3 })],
    ["hides the uuids", ({ service }) => service.add(workerBody({ id: "001", slot: SLOTS[1], uuid: "" }))],
  ])("a create is reported and left where the list %s", async (_name, spoil) => {
    const connection = connect();
    spoil(connection);
    connection.service.fail({ ...fault, action: "create" });
    await expect(connection.routines.create(body)).rejects.toThrow(/may or may not/);
    expect(connection.actions()).toMatch(/^create( list)+$/);
  });
});

describe("limits and refusals", () => {
  test("the creation limit is waited out, with a notice", async () => {
    const { service, routines, slept, notices, actions } = connect();
    service.fail({ status: 429, message: "Too many new triggers. Try again in 42s" });
    await routines.create(body);
    expect([slept, actions()]).toEqual([[42_000], "create create"]);
    expect(notices).toEqual([expect.stringContaining("42 s")]);
  });

  test.each([
    [429, "Try again in 5s", 6],
    [429, "Try again in 7200s", 1],
    [429, "Usage limit reached", 1],
    [401, "Bad token", 1],
    [403, "Not for this organisation", 1],
  ])("%i %s is an outage", async (status, message, calls) => {
    const { service, routines } = connect();
    service.fail({ status, message, times: 99 });
    const error = await errorOf(routines.create(body));
    expect(error).toBeInstanceOf(Outage);
    expect([error.diagnostics[0].output, service.calls.length]).toEqual([message, calls]);
  });

  test.each([
    [401, "Connect your GitHub account to use routines", /web-setup/],
    [403, "You don't have access to a repository this routine uses", /web-setup/],
    [401, "Unauthorized", /claude is signed in/],
    [403, "Forbidden", /plan and your organisation/],
    [400, "environment env_1 not found", /remote-env/],
  ])("%i %s has its own cause and fix", async (status, message, words) => {
    const { service, routines } = connect();
    service.fail({ status, message });
    expect(JSON.stringify((await errorOf(routines.create(body))).diagnostics)).toMatch(words);
  });

  test("a refused create is shown, and not repeated", async () => {
    const { routines, actions } = connect();
    const error = await errorOf(routines.create({ ...body, run_once_at: "2020-01-01T00:07:00Z" }));
    expect(error).not.toBeInstanceOf(Outage);
    expect([error.diagnostics[0].output, actions()]).toEqual([expect.stringContaining("future"), "create"]);
  });

  test.each([
    undefined,
    null,
    "private",
    {},
    { data: "private" },
    { data: [{ name: "private" }], trigger: { id: "a private" } },
  ])("a 200 with %j is an error that quotes nothing", async (json) => {
    const { service, routines } = connect();
    service.fail({ status: 200, json, times: 99 });
    for (const call of [routines.list(), routines.get("trig_1"), routines.disarm("trig_1"), routines.create(body)].map(
      errorOf,
    )) {
      expect(await call).toBeInstanceOf(AfkError);
      expect(JSON.stringify((await call).diagnostics)).not.toContain("private");
    }
  });
});

describe("differences", () => {
  const slot = Date.parse(SLOTS[0]);
  const sound = { ...order, enabled: true, runOnceAt: slot, nextRunAt: slot, connectors: [] };
  const fields = (change, model) =>
    differences({ ...sound, ...change }, routineBody({ ...order, model }), ARM).map(({ field }) => field);

  test.each([
    [{ nextRunAt: slot + START_DELAY }, []],
    [{ nextRunAt: slot - MINUTE }, []],
    [{ nextRunAt: slot + START_DELAY + 1 }, ["time"]],
    [{ nextRunAt: slot - MINUTE - 1 }, ["time"]],
    [{ nextRunAt: undefined }, ["time"]],
    [{ runOnceAt: slot + MINUTE }, ["time"]],
    [{ enabled: false, nextRunAt: undefined }, ["enabled"]],
    [{ prompt: undefined }, ["prompt"]],
    [{ repoUrl: "https://github.com/Acme/Shop.git" }, []],
    [{ repoUrl: `${REPO_URL}-2` }, ["repo"]],
    [{ environment: "env_other" }, ["environment"]],
    [{ connectors: ["Mail"] }, ["connectors"]],
    [{ model: "opus" }, ["model"]],
  ])("%j gives %j", (change, expected) => expect(fields(change)).toEqual(expected));

  test.each([
    ["opus", "claude-opus-9", true],
    ["haiku", "claude-3-5-haiku-20241022", true],
    ["sonnet[1m]", "claude-sonnet-9[1m]", true],
    ["claude-opus-4-5", "claude-opus-4-5-20251101", true],
    ["opus", "claude-haiku-9", false],
    ["opus", undefined, false],
    ["opus", "opusplan", false],
    ["sonnet", "sonnet[1m]", false],
    ["claude-opus-4", "claude-opus-4-5", false],
  ])("the model %s shown as %s is the same: %s", (asked, model, same) => {
    expect(fields({ model }, asked)).toEqual(same ? [] : ["model"]);
  });
});

test("only a worker's name gives a PRD", () => {
  expect([body.name, "afk-worker-PRD-", "afk-doctor-test"].map(workerPrd)).toEqual(["001", undefined, undefined]);
});
