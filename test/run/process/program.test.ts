import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { expect, onTestFinished, test, vi } from "vitest";
import { runProgram } from "../../../src/run/process/program.ts";
import { endTree, markOf } from "../../../src/run/process/tree.ts";

const tree = `test of ${process.pid}`;
const run = (script, more) => runProgram({ argv: ["sh", "-c", script], cwd: "/", env: process.env, tree, ...more });
const lives = (pid) => /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", `${pid}`], { encoding: "utf8" }).stdout);

/** Prints the id of a process in a session of its own, whose parent has gone. */
const STRAY = `'${process.execPath}' -e 'const c = child_process.spawn("sleep", ["60"], { detached: true, stdio: "inherit" }); c.unref(); console.log("%s", c.pid)'`;

/** Another afk, that runs one script and then prints its peak memory in kilobytes. */
function afkRunning(script) {
  const folder = mkdtempSync(join(tmpdir(), "afk-program-"));
  const program = JSON.stringify({ argv: ["sh", "-c", script], cwd: "/", env: { PATH: process.env.PATH }, tree });
  const contents = `import { runProgram } from "./src/run/process/program.ts";
    runProgram({ ...${program}, log: console.log }).then(() => console.log("%s", process.resourceUsage().maxRSS));`;
  const outfile = join(folder, "afk.cjs");
  buildSync({ stdin: { contents, resolveDir: "." }, outfile, bundle: true, format: "cjs", platform: "node" });
  const child = spawn(process.execPath, [outfile]);
  onTestFinished(() => {
    child.kill("SIGKILL");
    rmSync(folder, { recursive: true });
  });
  return child;
}

test("gives the input, and returns the exit code and printable output", async () => {
  const log = [];
  const script = String.raw`cat; printf '\033[31mred\033[0m\000.\n10%%\r100%%\r\nlast'; exit 3`;
  const ended = await run(script, { input: "día\n", log: (line) => log.push(line) });
  expect(ended).toEqual({ how: "exited", ok: false, code: 3, tail: "día\nred .\n100%\nlast" });
  expect(log).toEqual(["día", "red .", "100%", "last"]);
});

test("a program that is missing, or reads none of its input, just ends", async () => {
  expect(await run("", { argv: ["no-such-program"] })).toMatchObject({
    code: 127,
    tail: expect.stringContaining("no-such-program"),
  });
  expect(await run("true", { input: "x".repeat(5e6) })).toMatchObject({ ok: true });
});

test.each(["yes", "cat /dev/zero"])("a flood from %s fills neither the memory nor the log", async (source) => {
  const output = await afkRunning(`echo first; ${source} | head -c 400000000; echo; echo last`).stdout.toArray();
  const text = output.join("");
  expect(text).toMatch(/^first\n.*400000012 bytes.*\nlast\n\d+\n$/s);
  expect(text.length).toBeLessThan(1_100_000);
  expect(Number(text.match(/(\d+)\n$/)[1])).toBeLessThan(200_000);
});

test("lines after an overlong one are still translated", async () => {
  const { tail } = await run("head -c 9000000 /dev/zero; echo; echo four", { translate: (line) => `${line.length}` });
  expect(tail).toBe("4000000\n4");
});

test("what a program leaves running is ended", async () => {
  const { ok, tail } = await run(`${STRAY}; env -i sleep 60 & echo $!`);
  const pids = tail.split("\n");
  expect([ok, pids.length]).toEqual([true, 2]);
  await vi.waitUntil(() => !pids.some(lives), 10_000);
});

test("an abort ends the tree, and starts nothing more", async () => {
  const stop = new AbortController();
  const ended = await run(`trap '' TERM; ${STRAY}; sleep 60`, { signal: stop.signal, log: () => stop.abort() });
  expect([ended.how, lives(ended.tail)]).toEqual(["aborted", false]);
  expect(await run("echo started", { signal: stop.signal })).toMatchObject({ how: "aborted", tail: "" });
});

test("an abort also ends a process that has neither its environment nor its parent", async () => {
  const stop = new AbortController();
  const orphan = "(env -i sh -c 'echo $$; exec sleep 60' &); sleep 60";
  const { tail } = await run(orphan, { signal: stop.signal, log: () => stop.abort() });
  expect(tail).toMatch(/^\d+$/);
  await vi.waitUntil(() => !lives(tail), 10_000);
});

test("each limit ends a program", async () => {
  expect(await run("sleep 60", { silence: 100 })).toMatchObject({ how: "silence", ok: false });
  expect(await run("while echo; do sleep 0.1; done", { total: 100 })).toMatchObject({ how: "total", ok: false });
});

test("a program dies with a killed afk, and the next afk ends its strays and no others", async () => {
  const afk = afkRunning(`echo $$ $(${STRAY.replace('"inherit"', '"ignore"')}); sleep 60`);
  const [program, stray] = `${await once(afk.stdout, "data")}`.trim().split(" ");
  const bystander = spawn("sleep", ["60"], { env: { ...process.env, [markOf("another tree")]: "1" } });
  onTestFinished(() => bystander.kill());
  afk.kill("SIGKILL");
  await vi.waitUntil(() => !lives(program), 10_000);
  expect(lives(stray)).toBe(true);
  await endTree(tree);
  expect([lives(stray), lives(bystander.pid)]).toEqual([false, true]);
});
