import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { nodeArguments } from "../kit/launch.mjs";
import { withWorld } from "../kit/world.mjs";

const QUESTION = /\[y\/N\] $/;
const ESCAPE = "\u001b";
const COLOUR = new RegExp(`${ESCAPE}\\[\\d+m`);

const withSelection = (use) =>
  withWorld({ prds: 2 }, (w) => {
    w.select(w.ids);
    return use(w);
  });

test.each(["y", " YES "])("answering %j books the night", (answer) =>
  withSelection(async (w) => {
    const { code, text } = await w.terminal("apply", { answers: [[QUESTION, `${answer}\r`]] });
    expect(text).toMatch(/2 to schedule[\s\S]*\[y\/N\][\s\S]*2 scheduled/);
    expect(code).toBe(0);
    await w.assertBooked(w.ids);
  }),
);

test.each([
  ["no", "n\r"],
  ["Enter alone", "\r"],
  ["a word that only starts with y", "yikes\r"],
  ["Ctrl-C", "\u0003"],
  ["the end of input", "\u0004"],
])("%s changes nothing", (_name, keys) =>
  withSelection(async (w) => {
    const before = w.snapshot();
    const { code, text } = await w.terminal("apply", { answers: [[QUESTION, keys]] });
    expect(text).toContain("[y/N]");
    expect(code).toBe(1);
    expect(w.snapshot()).toEqual(before);
  }),
);

/** Moves afk's clock on by this many minutes at the moment that the question is answered. */
function answeredAfter(w, minutes) {
  const later = `const { now } = Date; Date.now = () => now() + (process.stdin.bytesRead ? ${minutes} * 60000 : 0);`;
  w.writeOutside({ "later.cjs": `if (process.argv[2] === "apply") { ${later} }` });
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(`${w.root}/later.cjs`)}` };
  return w.terminal("apply", { answers: [[QUESTION, "y\r"]], env });
}

test("a plan that was approved late is made again, and applied only if it holds", () =>
  withSelection(async (w) => {
    const tooLate = await answeredAfter(w, 150);
    expect([tooLate.code, w.armed()]).toEqual([1, []]);
    expect(tooLate.text).toMatch(/no longer holds.*20:07/s);
    expect((await answeredAfter(w, 30)).code).toBe(0);
    await w.assertBooked(w.ids);
  }));

test("a terminal gets colour and a spinner, and its cursor back", () =>
  withSelection(async (w) => {
    w.claude.delay = 600;
    const { raw, text } = await w.terminal("plan");
    expect(raw).toMatch(COLOUR);
    expect(text).toContain("Checking");
    expect(raw.lastIndexOf(`${ESCAPE}[?25h`)).toBeGreaterThan(raw.lastIndexOf(`${ESCAPE}[?25l`));
    expect((await w.terminal("plan", { env: { NO_COLOR: "1" } })).raw).not.toMatch(COLOUR);
    expect((await w.ok("plan", { env: { CI: "true", FORCE_COLOR: "1" } })).text).not.toContain(ESCAPE);
  }));

test.each(["SIGINT", "SIGTERM", "SIGHUP"])("%s says how to finish, and that works", (signal) =>
  withSelection(async (w) => {
    w.service.fail({ action: "create", during: () => w.kill(signal), drop: true });
    expect((await w.fails("apply", "-y")).stderr).toMatch(/Interrupted\. Run the command again/);
    await w.ok("apply", "-y");
    await w.assertBooked(w.ids);
  }),
);

test("an apply goes on to its end when nobody reads its output", () =>
  withSelection(async (w) => {
    const afk = spawn(process.execPath, nodeArguments(["apply", "-y"]), { cwd: w.repo, env: w.environment() });
    afk.stdout.destroy();
    afk.stderr.destroy();
    expect(await once(afk, "exit")).toEqual([0, null]);
    await w.assertBooked(w.ids);
  }));
