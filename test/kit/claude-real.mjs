// The real `claude` as the relay, with a scripted model. Use it only where test/kit/sealed.mjs lets you.
import "./sealed.mjs";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { quoted } from "./git.mjs";
import { startModel } from "./model.mjs";
import { writeFiles } from "./world.mjs";

const ADAPTER = fileURLToPath(new URL("claude-adapter.mjs", import.meta.url));

/**
 * `stubs(asked)` says how many stubs the model gives in a turn. Once they have their results, it ends the turn.
 * Returns the model, and the variables that lead afk to this claude.
 */
export async function realClaude(folder, stubs = (asked) => asked) {
  writeFiles(folder, {
    "real/claude": `#!/bin/sh\nexec ${quoted(process.execPath)} ${quoted(ADAPTER)} "$@"\n`,
    "real/stub.txt": "A stub.\n",
  });
  const stub = { tool: "Read", input: { file_path: join(folder, "real/stub.txt") } };
  const model = await startModel(({ messages }) => {
    const since = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
    const asked = JSON.stringify(since).match(/Call Read (\d+) times/)?.[1];
    const given = asked ? stubs(Number(asked)) : 0;
    return given > 0 ? Array(given).fill(stub) : { text: "done" };
  });
  const env = {
    AFK_CLAUDE_PATH: join(folder, "real/claude"),
    AFK_CLAUDE_TIMEOUT: "100",
    REAL_CLAUDE: join(process.env.AFK_AGENTS, "claude"),
    ANTHROPIC_BASE_URL: model.url,
  };
  return { model, env };
}

function isAlive({ pid }) {
  try {
    return !/^\d+ \(.*\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** claude writes to its home for a moment after afk has let it go. */
export async function claudeHasEnded({ launches }) {
  for (let waits = 0; waits < 100 && launches.some(isAlive); waits++) await sleep(100);
  for (const { pid } of launches.filter(isAlive)) process.kill(pid, "SIGKILL");
}
