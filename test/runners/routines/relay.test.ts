import { existsSync, mkdtempSync, readdirSync, rmSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { AfkError, Outage } from "../../../src/core/diagnostics.ts";
import { timeLimits, within } from "../../../src/runners/routines/patience.ts";
import { Denied } from "../../../src/runners/routines/problems.ts";
import { openRelay, type Relay } from "../../../src/runners/routines/relay.ts";
import { CLAUDE_SCRIPT } from "../../kit/claude.mjs";
import { ClaudeHost } from "../../kit/claude-host.mjs";
import { EVENING, SLOTS, workerBody } from "../../kit/fixtures.mjs";
import { Service } from "../../kit/service.mjs";
import { writeFiles } from "../../kit/world.mjs";

const LIST = { action: "list" };
const CREATE = { action: "create", body: workerBody({ id: "001", slot: SLOTS[0] }) };
const ASK_RULE = { askWith: { decision_reason_type: "rule" } };

let home: string;
let service: Service;
let claude: ClaudeHost;
let relay: Relay;
const terminal = { interactive: false, progress() {}, notice() {}, ask: vi.fn() };

beforeEach(async () => {
  home = mkdtempSync(join(tmpdir(), "afk-relay-"));
  writeFiles(home, { claude: CLAUDE_SCRIPT });
  service = new Service({ now: () => EVENING });
  claude = await new ClaudeHost(service).start();
  const env = {
    HOME: home,
    PATH: home,
    CLAUDE_CONFIG_DIR: "",
    AFK_CLAUDE_PATH: "",
    AFK_CLAUDE_TIMEOUT: "",
    STAND_IN_CLAUDE: claude.url,
  };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  terminal.interactive = false;
  terminal.ask.mockReset();
  relay = openRelay(terminal);
});

afterEach(() => {
  vi.useRealTimers();
  relay.close();
  claude.stop();
  vi.unstubAllEnvs();
  rmSync(home, { recursive: true });
});

async function failure(call, kind, words) {
  const error = await relay.call(call).catch((thrown) => thrown);
  expect(error.constructor).toBe(kind);
  expect(JSON.stringify(error.diagnostics)).toMatch(words);
}

describe("the process", () => {
  test("one claude, started in an empty folder, makes afk's calls in turn", async () => {
    vi.stubEnv("ANTHROPIC_API_KEY", "a key");
    for (const name of ["ANTHROPIC_PROFILE", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CODE_USE_VERTEX"])
      vi.stubEnv(name, "1");
    expect([await relay.version(), claude.launches]).toEqual(["0.0.0-stand-in", []]);
    const [created, listed] = await Promise.all([relay.call(CREATE), relay.call({ ...LIST, body: undefined })]);
    expect(listed.json.data).toEqual([created.json.trigger]);
    expect(service.calls).toEqual([CREATE, LIST]);

    const [{ args, cwd }, ...others] = claude.launches;
    expect(args).toEqual(
      expect.arrayContaining(["--tools=RemoteTrigger", "--permission-mode=default", "--setting-sources=user"]),
    );
    expect([others, readdirSync(cwd)]).toEqual([[], []]);
    relay.close();
    expect(existsSync(cwd)).toBe(false);
    await failure(LIST, Outage, /stopped/);
  });

  test("AFK_CLAUDE_PATH may be relative, and has no fallback", async () => {
    vi.stubEnv("AFK_CLAUDE_PATH", join(home, "absent"));
    await failure(LIST, Outage, /AFK_CLAUDE_PATH/);
    vi.stubEnv("AFK_CLAUDE_PATH", relative(".", join(home, "claude")));
    expect((await relay.call(LIST)).status).toBe(200);
  });

  test("a claude that is missing or cannot start", async () => {
    writeFiles(home, { claude: null });
    await failure(LIST, Outage, /not installed/);
    writeFiles(home, { claude: `#!${home}/absent\n` });
    await failure(LIST, Outage, /exited at its start/);
  });

  test("a claude that dies in a call has lost the reply, and the next call starts another", async () => {
    claude.nextTurns({ exitAt: "call" });
    await failure(CREATE, AfkError, /crashed at call/);
    expect((await relay.call(LIST)).json.data).toHaveLength(1);
    expect(claude.launches).toHaveLength(2);
  });

  test.each([{ exitAt: "reply" }, { noTool: true }])(
    "a claude with %j is replaced, and no call is lost",
    async (behaviour) => {
      claude.nextTurns(behaviour);
      await relay.call(CREATE);
      await relay.call(LIST);
      expect([service.calls, claude.launches.length]).toEqual([[CREATE, LIST], 2]);
    },
  );

  test("it starts where an organisation manages the MCP servers", async () => {
    claude.behave({ managedMcp: true });
    expect((await relay.call(LIST)).status).toBe(200);
  });

  test("an opt-out that removes the tool is named", async () => {
    claude.behave({ noTool: true });
    vi.stubEnv("DO_NOT_TRACK", "1");
    await failure(LIST, Outage, /without.*DO_NOT_TRACK/);
  });

  test("what claude kept of afk's folders is removed, and nothing else", async () => {
    await relay.call(LIST);
    const own = claude.launches[0].cwd.replace(/[^a-z0-9]/gi, "-");
    const [stale, ...others] = ["-tmp-afk-claude-Stale1", "-home-me-shop", "-tmp-afk-claude-Active"];
    const projects = join(home, ".claude/projects");
    writeFiles(projects, Object.fromEntries([own, stale, ...others].map((name) => [`${name}/result.txt`, ""])));
    for (const name of [stale, others[0]]) utimesSync(join(projects, name), 0, 0);
    relay.close();
    expect(readdirSync(projects)).toEqual(others);
  });

  test("usage needs no turn, and does not disturb one", async () => {
    claude.behave({ usage: { seven_day: { utilization: 5 } } });
    expect([await relay.usage(), claude.turns]).toEqual([{ seven_day: { utilization: 5 } }, 0]);
    await Promise.all([relay.call(LIST), relay.usage(), relay.call(LIST)]);
    expect([service.calls.length, claude.turns]).toEqual([2, 1]);
  });

  test("closing ends a call in flight", async () => {
    service.fail({ during: relay.close });
    await failure(LIST, Outage, /stopped/);
  });

  test.each([
    [{ signedOut: true }, /claude auth login/],
    [{ signedOut: true, noTool: true }, /claude auth login/],
    [{ signedOut: true, exitAt: "start" }, /claude auth login/],
    [{ noTool: true }, /does not offer the RemoteTrigger/],
    [{ noHooks: true }, /claude update/],
    [{ modelError: "rate_limit" }, /usage limit/],
    [{ exitAt: "start" }, /crashed at start/],
  ])("%j is an outage with its cause", async (behaviour, words) => {
    claude.behave(behaviour);
    await failure(CREATE, Outage, words);
    expect(service.calls).toEqual([]);
  });
});

describe("the model", () => {
  test.each([{ calls: 3 }, { noise: true }, { lateError: "rate_limit" }, { exitAt: "reply" }])(
    "%j gives one call and its reply",
    async (behaviour) => {
      claude.behave(behaviour);
      expect((await relay.call(CREATE)).json.trigger.id).toBe(service.routines[0].id);
      expect(service.calls).toEqual([CREATE]);
    },
  );

  test.each([
    [undefined, 2],
    [1, 13],
    [5, 3],
    [40, 1],
  ])("with %s stubs a turn, 13 calls keep their order in %i turns", async (calls, turns) => {
    claude.behave({ calls });
    const sent = Array.from({ length: 13 }, (_, index) => ({ action: "get", trigger_id: `trig_${index}` }));
    await Promise.all(sent.map(relay.call));
    expect([service.calls, claude.turns]).toEqual([sent, turns]);
  });

  test("one that makes no call is asked three times, and its prose is never shown", async () => {
    claude.nextTurns({ calls: 0 }, { modelError: "server_error" }, { calls: 1 });
    expect((await relay.call(LIST)).status).toBe(200);
    claude.behave({ calls: 0 });
    await failure(CREATE, Outage, /^(?!.*Invented).*made no call/);
    expect(claude.turns).toBe(6);
  });

  test("a tool that fails after the call was allowed has lost the reply", async () => {
    service.fail({ drop: true, applied: true });
    await failure(CREATE, AfkError, /reply was lost/);
    expect(service.calls).toHaveLength(1);
  });
});

describe("permissions", () => {
  test.each([
    ASK_RULE,
    { askWith: { decision_reason_type: "hook", decision_reason: "" } },
    { askWith: { matched_ask_rule: { source: "userSettings" } } },
    { askWith: { requires_user_interaction: true } },
    { denyRule: true },
    { rewrite: { ...CREATE, body: { ...CREATE.body, name: "another" } } },
  ])("what stands in the way is not passed, and points to import (%#)", async (behaviour) => {
    claude.behave(behaviour);
    await failure(CREATE, Denied, /plan --json.*afk import/);
    expect([service.calls, terminal.ask.mock.calls]).toEqual([[], []]);
  });

  test("an ask rule goes to the person at the terminal, each time", async () => {
    claude.behave(ASK_RULE);
    terminal.interactive = true;
    terminal.ask.mockResolvedValueOnce("").mockResolvedValueOnce("y");
    await failure(CREATE, Denied, /declined/);
    await relay.call(CREATE);
    expect(terminal.ask).toHaveBeenLastCalledWith(expect.stringContaining("create afk-worker-PRD-001"));
    expect(service.calls).toEqual([CREATE]);
  });
});

describe("time limits", () => {
  test.each([{ hangAt: "start" }, { hangAt: "turn" }, { chatter: true }])("%j is cut off", async (behaviour) => {
    claude.behave(behaviour);
    vi.stubEnv("AFK_CLAUDE_TIMEOUT", "0.7");
    await failure(LIST, Outage, /in time.*AFK_CLAUDE_TIMEOUT/);
    claude.behave();
    vi.stubEnv("AFK_CLAUDE_TIMEOUT", "");
    expect((await relay.call(LIST)).status).toBe(200);
  });

  test.each(["soon", "0", "-1"])("AFK_CLAUDE_TIMEOUT=%s is refused", (setting) => {
    expect(() => timeLimits(setting)).toThrow(/AFK_CLAUDE_TIMEOUT/);
  });

  test.each([
    [[31], true],
    [[29, 29, 29, 29], false],
    [[29, 29, 29, 29, 5], true],
  ])("waits of %j s, with an hour's question before each, expire: %s", async (waits, expired) => {
    vi.useFakeTimers();
    const wait = (seconds) => vi.advanceTimersByTimeAsync(seconds * 1000);
    const left = [...waits];
    const slow = { next: () => wait(left.shift()), kill() {} };
    const talk = await within(timeLimits(), slow, async (next) => {
      for (const _ of waits) await wait(3600).then(next);
    });
    expect(talk.expired).toBe(expired);
  });
});
