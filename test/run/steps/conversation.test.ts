import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { AfkError } from "../../../src/core/diagnostics.ts";
import { agentFor } from "../../../src/run/agents/registry.ts";
import { readProgress } from "../../../src/run/progress.ts";
import { stage } from "../stage.mjs";

const disk = vi.hoisted(() => ({ free: 1e9 }));
vi.mock("../../../src/run/agents/registry.ts");
vi.mock("node:fs", async (original) => ({
  ...(await original()),
  statfsSync: () => ({ bavail: disk.free, bsize: 1, blocks: 1e9 }),
}));

/** An agent with sessions and a cost. It gives these replies in turn, and writes the files that each lists. */
function scripted(replies, account = async () => ({ pays: "api-key" })) {
  const turns = [];
  disk.free = 1e9;
  async function turn(given) {
    const {
      files = { [`${given.task}.txt`]: "work" },
      free = disk.free,
      soFar,
      ...reply
    } = replies[turns.length] ?? {};
    turns.push(given);
    disk.free = free;
    if (soFar) given.onUsage(soFar);
    for (const [name, text] of Object.entries(files)) writeFileSync(join(given.sandbox.clone, name), text);
    return { result: "done", summary: "", session: { id: `session ${given.task}` }, usage: {}, ...reply };
  }
  vi.mocked(agentFor).mockReturnValue({ cost: "reported", howToAnswer: "Answer.", account, turn });
  return turns;
}

test("a slice has one session through a limit and a repair, and the next slice a fresh one", async () => {
  const usage = { tokens: 100, dollars: 2 };
  const turns = scripted([
    { result: "limit", usage },
    { files: { flag: "red" }, usage },
    { files: { flag: "" } },
    { usage },
  ]);
  const settings = { check: "! grep -s red flag" };
  const run = await stage({ slices: ["None", "None"], settings }).run({ model: "opus" });

  expect(turns.map(({ session, budget }) => [session?.id, budget])).toEqual([
    [undefined, 25],
    ["session 01", 23],
    ["session 01", 21],
    [undefined, 21],
  ]);
  expect(turns.map(({ prompt }) => prompt.match(/^.{0,20}/)[0])).toEqual([
    "You are working unat",
    "## After a pause",
    "## Your work was not",
    "You are working unat",
  ]);
  expect(turns[0]).toMatchObject({ model: "opus", overage: "wait", prd: "001", task: "01" });
  expect(await run.entry()).toMatchObject({ outcome: "success", tokens: 300, dollars: 6 });
});

test.each([
  ["budget", [{ usage: { dollars: 25 } }]],
  ["budget", [{}, { result: "budget" }]],
  ["budget", [{ soFar: { dollars: 25 } }]],
  ["budget", [{ usage: { estimate: 25 } }]],
  ["error", [{}, { result: "refused", summary: "No such model" }]],
  ["signed-out", [{}, { result: "signed-out" }]],
  ["error", [{}, { result: "failed", free: 0 }]],
  ["error", [{}, ...Array(6).fill({ result: "failed", summary: "It cannot connect.", files: {} })]],
])("a stop keeps the finished slices and blames none: %s %#", async (cause, replies) => {
  scripted(replies);
  const { result } = await stage({ slices: ["None", "None", "None"] }).run();
  expect(result).toMatchObject({ outcome: "halt-3a", cause, closed: ["01"], needsInfo: [], left: ["02", "03"] });
});

test("a turn's cost is saved as it grows, so that a kill loses none, and is counted once", async () => {
  const { go, ports } = await stage().book();
  let saved: unknown;
  scripted([]);
  agentFor().turn = async ({ onUsage }) => {
    for (const dollars of [1, 3]) onUsage({ dollars });
    saved = readProgress(ports.folder).usage;
    return { result: "blocked", summary: "Which?", usage: { dollars: 2.5, estimate: 1 } };
  };
  const { result } = await go();
  expect([saved, result.dollars, result.estimate]).toEqual([{ dollars: 3 }, 2.5, undefined]);
});

test("an outage of the service is waited out under its own name, and costs no try", async () => {
  scripted([{ result: "outage" }, { result: "outage" }, { result: "outage" }]);
  const pauses = [];
  const run = await stage().run({ ports: { paused: (pause) => pause && pauses.push(pause.kind) } });
  expect([run.complete, pauses]).toEqual([true, ["outage", "outage", "outage"]]);
  expect(run.log()).toMatch(/service is down or out of reach/);
  expect(run.log()).not.toMatch(/usage limit/);
});

test("a login has no budget, and a turn that timed out has used up one try", async () => {
  const replies = [{ result: "timeout", summary: "It took too long.", usage: { dollars: 99 } }];
  const turns = scripted(replies, async () => ({ pays: "login" }));
  expect((await stage().run()).complete).toBe(true);
  expect(turns[1]).toMatchObject({ budget: undefined, prompt: expect.stringContaining("It took too long.") });
});

test("an agent that was signed out since the evening is not started", async () => {
  const turns = scripted([], () => Promise.reject(new AfkError({ summary: "claude is signed out", fix: "Sign in." })));
  const { result } = await stage().run();
  expect([result.cause, result.rca, turns]).toEqual(["signed-out", "claude is signed out. Sign in.", []]);
});
