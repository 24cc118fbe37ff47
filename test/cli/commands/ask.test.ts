import { expect } from "vitest";
import { parse } from "yaml";
import { localScenario } from "../../kit/local-scenario.mjs";

const FILE = "tonight.afk.yaml";
const verdict = (answer) => `answer '${JSON.stringify({ questions: [], built: [], ...answer })}'`;
const questions = [
  { slice: "1", text: "Billing or shipping country?" },
  { slice: "", text: "Round \u001b[2Jup?" },
];
const options = {
  tracker: "markdown",
  prds: [{ slices: [{}] }, { slices: [{}] }, {}],
  steps: { "001-ask": verdict({ questions }), "002-ask": verdict({ built: ["01"] }), "003-ask": verdict() },
};

localScenario("ask puts its questions at a terminal, and writes the answers into the note", options, async (w) => {
  await w.ok("init", ...w.ids);
  const comments = w.read(FILE).match(/^#.*/gm);
  const answers = [
    [/country\?[\s\S]*Your answer/, "Billing: # always\r"],
    [/up\?[\s\S]*Your answer/, "\r"],
    [/Drop 002/, "y\r"],
  ];
  const { code, text, raw } = await w.terminal("ask", { answers });
  expect([code, raw.includes("\u001b[2J")]).toEqual([2, false]);
  expect(text).toMatch(/Reading 3 PRDs with sh agent\/main.sh.*That took.*003 .* no questions/s);
  expect(text).toContain("With 1 question open");
  const note = "Slice 01: Billing or shipping country? Answer: Billing: # always";
  expect(parse(w.read(FILE), { schema: "failsafe" }).prds).toEqual([{ prd: "001", note }, "003"]);
  expect(w.read(FILE).match(/^#.*/gm)).toEqual(comments);

  const before = [w.snapshot(), w.read(FILE)];
  const again = await w.run("ask");
  expect([again.code, again.stderr]).toEqual([2, ""]);
  expect([again.stdout.includes("Round"), again.stdout.includes("Billing")]).toEqual([true, false]);
  expect([w.snapshot(), w.read(FILE)]).toEqual(before);

  w.script("003", "ask", "echo Out of order; exit 3");
  const failed = await w.fails("ask", "3");
  expect(failed.stdout).toMatch(/003 .* could not be read.*Out of order.*again: afk ask 3\n/s);
  expect(w.stateFiles(/rehearsals\/./)).toEqual([]);
});

localScenario("afk run passes on the answers in the note", { tracker: "markdown", prds: 1 }, async (w) => {
  w.select([{ prd: "1", note: "Which country? Answer: Billing." }]);
  expect((await w.ok("run", "001", "-y", "--note", "Be brief.")).stdout).toContain("001 gets its note");
  expect(w.promptOf("001", "01")).toMatch(/Answer: Billing\..*Be brief\./s);
});
