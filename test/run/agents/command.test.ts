import { expect, test } from "vitest";
import { agentFor } from "../../../src/run/agents/registry.ts";
import { hasSandbox } from "../sandbox/available.mjs";
import { sandboxWorld } from "../sandbox/world.mjs";

async function turn(script, more) {
  const { sandbox } = await sandboxWorld(hasSandbox ? {} : "off");
  const request = { sandbox, prompt: "Build $(it).", prd: "001", task: "02", timeout: 60_000, log() {} };
  return agentFor(["sh", "-c", script]).turn({ ...request, ...more });
}

const writes = (text) => `printf '${text}' > "$AFK_RESULT"`;

test("a command gets the prompt and the task, and answers in a file", async () => {
  const script = `printf '{"result":"blocked","summary":"%s"}' "$(cat) $AFK_PRD $AFK_TASK $AFK_MODEL" > "$AFK_RESULT"`;
  expect(await turn(script, { model: "big" })).toEqual({
    result: "blocked",
    summary: "Build $(it). 001 02 big",
    usage: {},
  });
});

test.each([
  ["true", { result: "done", summary: "" }],
  ["echo broke; exit 2", { result: "failed", summary: "The agent exited with 2 and gave no verdict.\nbroke" }],
  [`${writes('{"result":"done"}')}; exit 2`, { result: "failed" }],
  [
    `${writes('{"result":"limit","resetsAt":"2027-01-15T02:30:00Z"}')}; exit 1`,
    { result: "limit", resetsAt: 1799980200000 },
  ],
  [writes('{"result":"limit","resetsAt":"soon"}'), { result: "limit", resetsAt: undefined }],
  [writes('\\357\\273\\277{"result":"already-done"}\\r\\n'), { result: "already-done" }],
  [writes('{"result":"done","summary":"a\\\\u001b[2Jb\\\\nc"}'), { result: "done", summary: "a [2Jb\nc" }],
  [writes('{"result":"signed-out"}'), { result: "failed" }],
  [writes('```json\\n{"result":"already-done"}\\n```\\n'), { result: "already-done" }],
  [writes("null"), { result: "failed" }],
  [writes("All done!"), { result: "failed", summary: expect.stringContaining("is not JSON") }],
  ['ln -s ~/.ssh/id_ed25519 "$AFK_RESULT"', { result: "failed", summary: expect.stringContaining("not a plain file") }],
  ['mkfifo "$AFK_RESULT"', { result: "failed", summary: expect.stringContaining("not a plain file") }],
  ['mkdir "$AFK_RESULT"', { result: "failed", summary: expect.stringContaining("not a plain file") }],
  ['head -c 2000000 /dev/zero > "$AFK_RESULT"', { result: "failed", summary: expect.stringContaining("1 MB") }],
])("after `%s`", async (script, reply) => {
  expect(await turn(script)).toMatchObject(reply);
});

test("a command that outlasts its limit has no verdict, whatever it wrote", async () => {
  expect(await turn(`${writes('{"result":"done"}')}; sleep 60`, { timeout: 500 })).toMatchObject({ result: "timeout" });
});

test("a command must be installed, unless it is a file of the repo", async () => {
  await expect(agentFor(["no-such-agent"]).account()).rejects.toThrow("not installed: no-such-agent");
  expect(await agentFor(["./agent.sh"]).account()).toMatchObject({ pays: "unknown" });
});
