import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { Denied } from "../../src/runners/routines/problems.ts";
import { openRelay } from "../../src/runners/routines/relay.ts";
import { ClaudeHost } from "../kit/claude-host.mjs";
import { claudeHasEnded, realClaude } from "../kit/claude-real.mjs";
import { EVENING, SLOTS, workerBody } from "../kit/fixtures.mjs";
import { Service } from "../kit/service.mjs";
import { writeFiles } from "../kit/world.mjs";

const creates = (count) =>
  Array.from({ length: count }, (_, id) => ({ action: "create", body: workerBody({ id: `${id}`, slot: SLOTS[0] }) }));
const [CREATE] = creates(1);

async function connect({ stubs, settings = {}, env: more, answers } = {}) {
  const home = mkdtempSync(join(tmpdir(), "afk-relay-"));
  writeFiles(home, { ".claude/settings.json": JSON.stringify(settings) });
  const service = new Service({ now: () => EVENING });
  const host = await new ClaudeHost(service).start();
  const { model, env } = await realClaude(home, stubs);
  for (const [name, value] of Object.entries({ ...env, ...more, HOME: home, STAND_IN_CLAUDE: host.url }))
    vi.stubEnv(name, value);
  const terminal = { interactive: Boolean(answers), progress() {}, notice() {}, ask: vi.fn(() => answers.shift()) };
  const relay = openRelay(terminal);
  onTestFinished(async () => {
    relay.close();
    await claudeHasEnded(host);
    host.stop();
    model.close();
    vi.unstubAllEnvs();
    rmSync(home, { recursive: true, force: true });
  });
  return { relay, service, model, terminal };
}

test.each([
  ["as many stubs as it is asked for", undefined, 3],
  ["too few", () => 3, 9],
  ["too many", () => 40, 1],
])("13 calls keep their order where the model gives %s", async (_, stubs, requests) => {
  const { relay, service, model } = await connect({ stubs });
  const calls = creates(13);
  for (const call of calls) expect((await relay.call(call)).json.trigger.name).toBe(call.body.name);
  expect([service.calls, model.requests.length]).toEqual([calls, requests]);
});

test("usage is answered while stubs wait, and they serve after a pause", async () => {
  const { relay, model } = await connect();
  await relay.call(CREATE);
  expect(await relay.usage()).toBeNull();
  await sleep(2000);
  expect([(await relay.call(CREATE)).status, model.requests.length]).toEqual([200, 1]);
});

test("stubs that claude has stopped waiting for are replaced", async () => {
  const { relay, service } = await connect({ env: { HOOK_SECONDS: "3" } });
  await relay.call(CREATE);
  await sleep(4000);
  expect([(await relay.call(CREATE)).status, service.calls]).toEqual([200, [CREATE, CREATE]]);
});

const hook = (permissionDecision) => {
  const output = { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision } };
  return { hooks: { PreToolUse: [{ hooks: [{ type: "command", command: `echo '${JSON.stringify(output)}'` }] }] } };
};

test.each([
  ["an ask rule", { permissions: { ask: ["Read"] } }],
  ["a hook that asks", hook("ask")],
  ["a hook that denies", hook("deny")],
])("afk does not pass %s", async (_, settings) => {
  const { relay, service } = await connect({ settings });
  await expect(relay.call(CREATE)).rejects.toBeInstanceOf(Denied);
  expect(service.calls).toEqual([]);
});

test("an ask rule goes to the person at the terminal, call by call", async () => {
  const { relay, service } = await connect({ settings: { permissions: { ask: ["Read"] } }, answers: ["n", "y"] });
  await expect(relay.call(CREATE)).rejects.toBeInstanceOf(Denied);
  expect([(await relay.call(CREATE)).status, service.calls]).toEqual([200, [CREATE]]);
});

test("a deny rule removes the tool", async () => {
  const { relay } = await connect({ settings: { permissions: { deny: ["Read"] } } });
  await expect(relay.call(CREATE)).rejects.toThrow(/does not offer/);
});
