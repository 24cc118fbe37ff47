// Stands between afk and the real `claude`, which offers RemoteTrigger only when it is signed in. It has claude use
// Read instead: a call becomes the path of a file, and the service's reply becomes that file's text.
// Hooks, permissions and turns are all claude's own.
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

const { REAL_CLAUDE, STAND_IN_CLAUDE, HOOK_SECONDS } = process.env;
const args = process.argv.slice(2).map((arg) => arg.replace("RemoteTrigger", "Read"));
const env = { ...process.env, ANTHROPIC_API_KEY: "made-up" };
const claude = spawn(REAL_CLAUDE, args, { env, stdio: ["pipe", "pipe", "inherit"] });
const folder = mkdtempSync(join(tmpdir(), "afk-calls-"));
const calls = new Map();
const replies = new Map();

process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
process.on("SIGTERM", () => claude.kill());
for (const stream of [claude.stdin, process.stdout]) stream.on("error", () => {});

const host = async (topic, input) =>
  (await fetch(STAND_IN_CLAUDE + topic, { method: "POST", body: JSON.stringify(input) })).json();

let lastPath;
async function toClaude(message) {
  const hook = message.request?.hooks?.PreToolUse[0];
  if (hook && HOOK_SECONDS) hook.timeout = Number(HOOK_SECONDS);
  const answer = message.response?.response;
  const pinned = answer?.hookSpecificOutput;
  if (pinned?.updatedInput) {
    lastPath = join(folder, `${calls.size}.txt`);
    calls.set(lastPath, pinned.updatedInput);
    pinned.updatedInput = { file_path: lastPath };
  }
  if (answer?.behavior === "allow") {
    const { json, ...reply } = await host("/call", answer.updatedInput);
    replies.set(lastPath, { ...reply, json: JSON.stringify(json) });
    writeFileSync(lastPath, `HTTP ${reply.status}\n`);
    answer.updatedInput = { file_path: lastPath };
  }
  return JSON.stringify(message).replaceAll("Call RemoteTrigger", "Call Read");
}

function toAfk(line) {
  if (!line.startsWith('{"')) return line;
  const message = JSON.parse(line, (_, value) => (value === "Read" ? "RemoteTrigger" : value));
  const { request, tool_use_result: result } = message;
  if (request?.subtype === "can_use_tool") request.input = calls.get(request.input.file_path) ?? request.input;
  if (result?.file) message.tool_use_result = replies.get(result.file.filePath) ?? result;
  return JSON.stringify(message);
}

createInterface({ input: claude.stdout }).on("line", (line) => console.log(toAfk(line)));
claude.on("close", (code) => process.exit(code ?? 1));
await host("/launch", { args, pid: claude.pid });
for await (const line of createInterface({ input: process.stdin }))
  claude.stdin.write(`${await toClaude(JSON.parse(line))}\n`);
claude.stdin.end();
