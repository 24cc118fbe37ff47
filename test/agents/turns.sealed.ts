import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { liveCall } from "../../src/run/agents/live-call.ts";
import { writeFiles } from "../run/sandbox/world.mjs";
import { agentWorld, DIALECTS } from "./world.mjs";

const never = new Promise(() => {});

describe.each(["claude", "codex"])("%s", (name) => {
  const { shell, verdict, limit, noCredit } = DIALECTS[name];

  test("works, answers, and goes on in the same session", async () => {
    const w = await agentWorld(name);
    const first = await w.turn([shell("echo cart | tee cart.txt"), verdict("done", "Built.")], { model: "picked" });
    expect(first).toMatchObject({ result: "done", summary: "Built.", usage: { tokens: 2100 } });
    expect([w.untracked(), w.model.requests[0].model]).toEqual(["?? cart.txt\n", "picked"]);
    expect(w.log.join("\n")).toMatch(/tee cart.txt.*\n {4}cart/);

    const second = await w.turn([verdict("blocked", "Which tax?")], {
      session: first.session,
      prompt: "Mend it.",
      model: "picked",
    });
    expect(second).toMatchObject({ result: "blocked", summary: "Which tax?", usage: { tokens: 1050 } });
    expect(second.session.id).toBe(first.session.id);
    expect(w.lastRequest()).toMatch(/Build the cart.*tee cart.txt.*Mend it/);
    if (w.agent.cost === "reported") expect(second.usage.dollars).toBeCloseTo(first.usage.dollars / 2, 6);
  });

  test("resumes after the usage limit", async () => {
    const w = await agentWorld(name);
    const cut = await w.turn([shell("touch half"), limit]);
    expect(cut.result).toBe("limit");
    expect(await w.turn([verdict("done", "")], { session: cut.session })).toMatchObject({ result: "done" });
    expect(w.lastRequest()).toContain("touch half");
  });

  test("resumes after a limit at its first request", async () => {
    const w = await agentWorld(name);
    const { session } = await w.turn([limit]);
    expect(await w.turn([verdict("done", "")], { session, prompt: "Go on." })).toMatchObject({ result: "done" });
    expect(w.lastRequest()).toContain("Build the cart.");
  });

  test.each([
    ["signed-out", { status: 401, error: { type: "authentication_error", message: "Bad key" } }],
    ["signed-out", noCredit],
    ["outage", { status: 500, error: { type: "api_error", message: "Broken" } }],
    ["outage", { status: 529, error: { type: "overloaded_error", message: "Overloaded" } }],
    ["refused", { status: 404, error: { type: "not_found_error", message: "No such model" } }],
    ["refused", { status: 404, error: { type: "not_found_error", code: "model_not_found", message: "model: gone" } }],
    ["refused", { status: 407, error: { type: "proxy_error", message: "Who is there?" } }],
    ["refused", { status: 400, error: { type: "invalid_request_error", message: "No such header" } }],
    ["failed", { status: 400, error: { type: "invalid_request_error", message: "prompt is too long" } }],
    ["failed", { text: "I forgot the verdict." }],
  ])("is %s after %j", async (result, step) => {
    const w = await agentWorld(name);
    expect(await w.turn([step])).toMatchObject({ result, summary: expect.stringMatching(/\w/) });
  });

  test("drops a session that no longer exists", async () => {
    const w = await agentWorld(name);
    const reply = await w.turn([], { session: { id: "0199a213-81c0-7800-8aa1-bbab2a035a53" } });
    expect([reply.result, reply.session]).toEqual(["failed", undefined]);
  });

  test("is ended when it outlasts its limit", async () => {
    const w = await agentWorld(name);
    expect(await w.turn([never], { timeout: 3000 })).toMatchObject({ result: "timeout" });
  });

  test("leaves only its work when it is stopped within a command", async () => {
    const [w, stop] = [await agentWorld(name), new AbortController()];
    const reply = w.turn([shell("mkdir sub; cd sub"), shell(`touch '${w.clone}/begun'; sleep 100`)], {
      signal: stop.signal,
    });
    await vi.waitUntil(() => existsSync(join(w.clone, "begun")), 60_000);
    stop.abort();
    expect([(await reply).result, w.untracked()]).toEqual(["aborted", "?? begun\n"]);
    const { tokens, dollars, estimate } = (await reply).usage;
    // codex counts a request only once its command has ended.
    expect([tokens, dollars ?? estimate]).toEqual(name === "claude" ? [2100, 0.01] : [1050, 0.00625]);
  });

  test("answers a live call", async () => {
    const w = await agentWorld(name);
    const settings = { agent: name, overage: "wait" };
    w.play([verdict("already-done", "ok")]);
    expect(await liveCall(settings, w.sandbox)).toMatchObject({ tokens: 1050 });
    w.play([limit]);
    await expect(liveCall(settings, w.sandbox)).rejects.toThrow("did not answer");
  });

  test("says what pays, or that it is signed out", async () => {
    const w = await agentWorld(name);
    expect(await w.agent.account()).toMatchObject({ pays: name === "claude" ? "api-key" : "unknown" });
    vi.stubEnv("ANTHROPIC_API_KEY", undefined);
    writeFiles(w.home, { ".codex/config.toml": "" });
    await expect(w.agent.account()).rejects.toThrow(`${name} is not signed in`);
  });
});

test("claude may edit the files that set a project up", async () => {
  const w = await agentWorld("claude");
  const names = [".github/workflows/ci.yml", ".gitignore", "CLAUDE.md", "Makefile", "package.json", "tsconfig.json"];
  const write = (name) => ({ tool: "Write", input: { file_path: join(w.clone, name), content: "{}" } });
  await w.turn([names.map(write), DIALECTS.claude.verdict("done", "")]);
  expect(w.untracked()).toBe(names.map((name) => `?? ${name}\n`).join(""));
});

test("claude's verdict also counts as a plain message", async () => {
  const steps = Array(5).fill(DIALECTS.codex.verdict("blocked", "Which tax?"));
  expect(await (await agentWorld("claude")).turn(steps)).toMatchObject({ result: "blocked", summary: "Which tax?" });
});

test("claude stops at the budget", async () => {
  const w = await agentWorld("claude");
  const reply = await w.turn(Array(5).fill(DIALECTS.claude.shell("true")), { budget: 0.001 });
  expect([reply.result, reply.usage.dollars > 0.001, w.model.requests.length]).toEqual(["budget", true, 1]);
});

test("codex is ended at the budget, within its turn", async () => {
  const [w, told] = [await agentWorld("codex"), []];
  const onUsage = ({ estimate }) => told.push(estimate);
  const reply = await w.turn([DIALECTS.codex.shell("true"), never], { budget: 0.005, onUsage });
  expect([reply.result, reply.usage, told]).toEqual(["budget", { tokens: 1050, estimate: 0.00625 }, [0.00625]]);
});

test("claude keeps the account and the model of the user's settings", async () => {
  const w = await agentWorld("claude");
  vi.stubEnv("ANTHROPIC_API_KEY", undefined);
  writeFiles(w.home, { ".claude/settings.json": JSON.stringify({ apiKeyHelper: "echo made-up", model: "mine" }) });
  expect(await w.agent.account()).toMatchObject({ pays: "api-key" });
  expect(await w.turn([DIALECTS.claude.verdict("done", "")])).toMatchObject({ result: "done" });
  expect(w.model.requests[0].model).toBe("mine");
});

test("codex's time of reset is read", async () => {
  const { limit } = DIALECTS.codex;
  const reset = Math.floor(Date.now() / 60_000) * 60 + 3 * 86_400;
  const reply = await (await agentWorld("codex")).turn([{ ...limit, error: { ...limit.error, resets_at: reset } }]);
  expect(reply.resetsAt).toBe((reset + 60) * 1000);
});
