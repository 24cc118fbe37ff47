import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { TOKEN } from "../secrets/made-up.mjs";
import { codesOf, slicePath, stage } from "../stage.mjs";

const [CI, MCP] = [".github/workflows/ci.yml", ".mcp.json"];
const WRITE_CI = `mkdir -p .github/workflows; echo 'on: push' >${CI}`;

/** The run that `status` offers after this one. */
async function goBack(s, earlier, unlock, earlierRuns = [earlier.ports.folder]) {
  const booking = await s.book({ unlock, ports: { earlierRuns } });
  const pull = await booking.ports.pulls.get(s.github.pulls[0].number);
  const more = { kind: "follow-up", todo: ["doubts"], pull, doubts: earlier.result.doubts };
  const readWork = async () => ({ ...(await booking.ports.readWork()), ...more });
  return { ...booking, ...(await booking.go({ readWork })) };
}

test("a slice of locked edits alone is built with a doubt, and each unlock brings in its part of the patch", async () => {
  const s = stage({ steps: { "01": `${WRITE_CI}; echo {} >${MCP}` } });
  const first = await s.run();
  expect([first.result.outcome, s.changed(), s.calls()]).toEqual(["success", [slicePath("01")], ["01.1"]]);
  expect(first.result.doubts.find(({ unlock }) => unlock)).toMatchObject({ code: "left-out", unlock: [CI, MCP] });
  expect(s.prompt("01.1")).toMatch(/locked: `.github\/workflows\/`/);

  const second = await goBack(s, first, [".github/workflows"]);
  expect([s.show(CI), s.changed().includes(MCP)]).toEqual(["on: push", false]);
  expect(second.result.doubts).toMatchObject([{ code: "left-out", unlock: [MCP] }]);

  const third = await goBack(s, second, [MCP], [first.ports.folder, second.ports.folder]);
  expect([third.complete, s.show(MCP), s.calls()]).toEqual([true, "{}", ["01.1"]]);
  expect(s.mine.git("status", "--porcelain")).toBe("");
});

test("a patch that no longer applies goes to the agent, but only once its path is unlocked", async () => {
  const s = stage({ files: { [CI]: "on: issues\n" }, steps: { "01": `implement; ${WRITE_CI}`, findings: WRITE_CI } });
  const first = await s.run();
  s.push("feature/001-gift-cards", { [CI]: "on: schedule\n" });
  const second = await goBack(s, first, [CI]);
  expect([second.complete, s.show(CI)]).toEqual([true, "on: push"]);
  expect(s.prompt("findings.1")).toMatch(/no longer apply[^`]*\+on: push/);
});

test("with no patch on this machine the agent makes the edit, and with no unlock the doubt stands", async () => {
  const s = stage({ steps: { "01": `implement; ${WRITE_CI}`, findings: WRITE_CI } });
  const second = await goBack(s, await s.run(), undefined);
  expect([codesOf(second), s.calls()]).toEqual([["left-out"], ["01.1"]]);
  expect([(await goBack(s, second, [CI], [])).complete, s.show(CI)]).toEqual([true, "on: push"]);
});

test("a secret that the agent will not give up is quoted nowhere", async () => {
  const write = `key=$(cat "$here/key"); echo $key; answer done "It is $key"`;
  const s = stage({
    slices: ["None", "None"],
    steps: {
      "01": `implement; ${write}; echo $key >key.js; ${WRITE_CI}; echo $key >>${CI}`,
      "02": `implement; ${write}; [ $call = 1 ] && echo 'cat "$HOME/agent/key"; false' >test.sh || rm test.sh`,
    },
    settings: { check: "[ ! -f test.sh ] || sh test.sh" },
    real: ["ledger"],
  });
  s.home.write({ "agent/key": TOKEN });
  const run = await s.run();
  expect(run.result).toMatchObject({ needsInfo: ["01"], closed: ["02"], rca: expect.stringMatching(/key.js holds/) });
  const files = readdirSync(run.ports.folder, { withFileTypes: true }).filter((entry) => entry.isFile());
  const everything = [
    ...files.map(({ name }) => readFileSync(join(run.ports.folder, name), "utf8")),
    ...s.calls().map(s.prompt),
    s.origin.git("log", "--all", "--patch"),
    JSON.stringify(s.github.pulls),
  ];
  expect([files.length, s.calls().length, everything.filter((text) => text.includes(TOKEN))]).toEqual([3, 5, []]);
});

test("a run that goes on from its branch on another machine still knows what was left out", async () => {
  const s = stage({ slices: ["None", "None"], steps: { "01": "implement; echo {} >.mcp.json", "02": "answer limit" } });
  const booking = await s.book();
  // The first machine goes away while it waits for the usage limit.
  await new Promise((paused) => booking.go({ paused, clock: { now: Date.now, sleep: () => new Promise(() => {}) } }));
  s.script({ "02": "implement" });
  const end = await booking.go({ folder: `${booking.ports.folder}-2` });
  expect([end.result.closed, codesOf(end)]).toEqual([["01", "02"], ["left-out"]]);
  expect(Object.keys((await booking.entry()).wordings)).toEqual(["01", "02"]);
});
