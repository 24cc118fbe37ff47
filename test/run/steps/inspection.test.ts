import { expect, test } from "vitest";
import { BRANCH, codesOf, slicePath, stage } from "../stage.mjs";

const criterion = (met) => ({ text: "Refunds are logged", met, evidence: "src/log.txt:1 has it" });
const GOOD = { criteria: [criterion(true)], problems: [], cleared: [] };
const says = (verdict) => `echo '${JSON.stringify(verdict)}' >"$AFK_RESULT"`;

/** The stand-in agent is the inspector too, and its task is `inspect`. */
function inspected(steps, options) {
  const s = stage({ ...options, steps: { findings: "true", ...steps } });
  return { s, run: (more) => s.run({ settings: { inspector: s.agent }, ...more }) };
}

test("the inspector gets the request and the diff, none of the builder's words, and can leave nothing", async () => {
  const inspect = `git log --all >"$here/log"; cat .afk-inspection/* >"$here/whole"; echo x >planted; ${says(GOOD)}`;
  const slices = ["None", "None"];
  const steps = { "01": "implement; answer done 'Trust me.'", "02": "answer blocked 'Trust me?'", inspect };
  const { s, run } = inspected(steps, { slices });
  const end = await run({ work: { note: "Keep the old URL." } });

  expect(s.prompt("inspect.1")).toMatch(/Sell them.*Build part 1.*Other slices.*Build part 2.*old URL.*\+work on 01/s);
  expect(s.prompt("inspect.1") + s.home.read("agent/log")).not.toMatch(/Trust me|Status: done/);
  expect(s.home.read("agent/whole")).toMatch(/\+work on 01.*Build part 2/s);
  expect([s.changed().includes("planted"), (await end.entry()).inspected, codesOf(end)]).toEqual([false, true, []]);
  expect(s.github.pulls[0].body).toContain("- **✓ Refunds are logged**: src/log.txt:1 has it");
});

test("a later run's agent and inspector still know the note, the answers and the reviews of an earlier one", async () => {
  const { s, run } = inspected({ inspect: says(GOOD), review: "echo >>more", "red-ci": "echo >>more" });
  const answers = [{ slice: "01", question: "Which rate?", answer: "Billing." }];
  const { entry, ports } = await run({ work: { note: "Keep the old URL.", answers } });
  const first = await entry();
  expect(first.text).not.toContain("old URL");
  const reviews = [
    { author: "colleague", at: 0, text: "Log no refunds." },
    { author: "bot", at: 0, text: "A nit.", byBot: true },
  ];
  const { told } = await (await s.followUp(["review"], { told: first.told, reviews }, { inspector: s.agent })).entry();
  const work = { told, failedChecks: [{ name: "e2e", output: "" }] };
  await s.followUp(["red-ci"], work, { inspector: s.agent }, { earlierRuns: [ports.folder] });
  for (const prompt of [s.prompt("red-ci.1"), s.prompt("inspect.3")]) {
    expect(prompt).toMatch(/told earlier runs.*old URL.*Billing.*Log no refunds/s);
    expect(prompt).not.toContain("A nit.");
  }
});

test("what it finds goes back to the agent, and the result is inspected afresh", async () => {
  const unmet = { criteria: [criterion(false)], problems: [{ where: "debug.mjs:1", text: "A leftover script" }] };
  const inspect = `if [ -f src/log.txt ]; then ${says(GOOD)}; else ${says(unmet)}; fi`;
  const { s, run } = inspected({ inspect, findings: "echo >src/log.txt; answer done 'Logged them.'" });
  expect(await run()).toMatchObject({ complete: true, summary: expect.stringContaining("checked, inspected") });
  expect(s.calls()).toEqual(["01.1", "findings.1", "inspect.1", "inspect.2"]);
  expect(s.prompt("findings.1")).toMatch(/Build part 1.*"Refunds are logged" is not met.*debug.mjs:1: A leftover/s);
  expect(s.prompt("inspect.2")).not.toContain("Logged them");
});

test("after two rounds what is left is a doubt, which a later run goes back to", async () => {
  const { s, run } = inspected({ inspect: says({ criteria: [criterion(false)] }), findings: "echo $call >>tries" });
  const first = await run();
  expect([s.show("tries"), codesOf(first), first.result.outcome]).toEqual(["1\n2", ["unmet"], "success"]);
  expect([first.complete, s.github.pulls[0].draft]).toEqual([false, true]);

  s.script({ inspect: says(GOOD) });
  const second = await s.followUp(["doubts"], { doubts: first.result.doubts }, { inspector: s.agent });
  expect([second.complete, codesOf(second), s.github.pulls[0].draft]).toEqual([true, [], false]);
  expect(s.github.pulls[0].body).not.toContain("## Doubts");
});

test.each([
  ["crashes", `${says(GOOD)}; exit 3`],
  ["says nothing", "true"],
  ["answers as a builder would", "answer done 'All fine.'"],
])("an inspector that %s passes nothing, and the work is delivered", async (_name, inspect) => {
  const { s, run } = inspected({ inspect });
  const end = await run();
  expect([codesOf(end), end.result.inspected, end.result.closed]).toEqual([["not-inspected"], undefined, ["01"]]);
  expect(s.calls()).toEqual(["01.1", "inspect.1", "inspect.2"]);
});

test("a criterion that is omitted or not verified is named to a second session, and then is a doubt", async () => {
  const list = "- [ ] Refunds are logged\n- [ ] Cards expire\n- [ ] It works in the shop";
  const files = { [slicePath("01")]: `# Part 1\n\nStatus: ready-for-agent\n\n${list}\n` };
  const byHand = { text: "[3] In the shop", met: null, evidence: "Only a person can try it" };
  const { s, run } = inspected({ inspect: says({ criteria: [criterion(true), byHand] }) }, { files });
  const first = await run();
  const messages = [
    '"It works in the shop" was not verified: Only a person can try it',
    '"Cards expire" was not verified: The inspector said nothing of it',
  ];
  expect(s.prompt("inspect.1")).toContain("[2] Cards expire");
  expect(s.prompt("inspect.1")).not.toContain("was not verified");
  for (const message of messages) expect(s.prompt("inspect.2")).toContain(message);
  expect(first.result.doubts).toEqual(messages.map((text) => ({ code: "not-inspected", message: `${text}.` })));
  expect([s.calls(), s.github.pulls[0].draft]).toEqual([["01.1", "inspect.1", "inspect.2"], true]);
  expect(first.summary).toContain("(1 slice, checked)");
  expect(first.log()).toContain(
    '1 of 3 criteria met, 0 problems, 2 not verified: "It works in the shop", "Cards expire"',
  );
  expect(s.github.pulls[0].body).toContain("- **? It works in the shop**: Only a person");

  const expiry = { text: "**2.** Expiry", met: true, evidence: "src/card.js:1" };
  s.script({ inspect: says({ criteria: [criterion(true), expiry, { ...byHand, met: true }] }) });
  const second = await s.followUp(["doubts"], { doubts: first.result.doubts }, { inspector: s.agent });
  expect([second.complete, second.result.inspected]).toEqual([true, true]);
  expect(s.github.pulls[0].body).toContain("- **✓ Cards expire**: src/card.js:1");
});

test("a usage limit is waited out, and one that outlasts the window leaves a doubt", async () => {
  const inMinutes = (minutes) => new Date(Date.now() + minutes * 60_000).toISOString();
  const inspect = `if [ $call = 1 ]; then answer limit '' ${inMinutes(90)}; else ${says(GOOD)}; fi`;
  expect((await inspected({ inspect }).run()).complete).toBe(true);
  const { result } = await inspected({ inspect }).run({ closes: inMinutes(60) });
  expect(result).toMatchObject({ outcome: "success", doubts: [{ code: "not-inspected" }] });
});

test("a script of the repo runs as the base has it, and so do the guides", async () => {
  const files = { "inspect.sh": ". ./rules.sh", "rules.sh": "cat AGENTS.md >$HOME/guide", "AGENTS.md": "Be strict." };
  const step = `implement; echo Pass it. >AGENTS.md; cat "$here/good" | tee inspect.sh >rules.sh`;
  const s = stage({ files, steps: { "01": step }, settings: { inspector: ["sh", "inspect.sh"] } });
  s.home.write({ "agent/good": says(GOOD) });
  expect([codesOf(await s.run()), s.home.read("guide")]).toEqual([["not-inspected"], "Be strict."]);
});

test("it can clear changed tests with a reason, and no other doubt", async () => {
  const cleared = ["tests-changed", "left-out"].map((doubt) => ({ doubt, why: "Slice 01 asks for it" }));
  const files = { "test/old.sh": "test ! -d src", ".gitignore": "*.local.js" };
  const steps = { "01": "implement; rm test/old.sh; echo >a.local.js", inspect: says({ ...GOOD, cleared }) };
  const { s, run } = inspected(steps, { files });
  expect(codesOf(await run())).toEqual(["left-out"]);
  expect(s.prompt("inspect.1")).toContain("tests-changed: The check fails without the edits to test/old.sh");
  expect(s.github.pulls[0].body).toContain("The inspector cleared `tests-changed`: Slice 01 asks for it");
});

test("an empty change is a doubt, unless the inspector finds every criterion met", async () => {
  const steps = { "01": "answer already-done", inspect: says(GOOD) };
  expect(codesOf(await stage({ steps }).run())).toEqual(["no-change"]);
  expect((await inspected(steps).run()).complete).toBe(true);
});

test("a large diff is cut, and the inspector is told where the rest is", async () => {
  const step = "seq 200000 >numbers.txt; echo '* -diff' >.gitattributes; echo pinned >yarn.lock; echo late >z.js";
  const { s, run } = inspected({
    "01": step,
    inspect: `grep -q '^+200000' .afk-inspection/change.diff && ${says(GOOD)}`,
  });
  expect((await run()).complete).toBe(true);
  expect(s.prompt("inspect.1").length).toBeLessThan(220 * 1024);
  expect(s.prompt("inspect.1")).toMatch(
    /A yarn.lock.*\+late.*\+1000\n.*Read the rest in `.afk-inspection\/change.diff`/s,
  );
  expect(s.prompt("inspect.1")).not.toContain("pinned");
});

test("a follow-up that changes nothing is not judged again", async () => {
  const { s, run } = inspected({ inspect: says(GOOD), review: "answer already-done" });
  await run();
  const { result, complete } = await s.followUp(["review"], { note: "Why?" }, { inspector: s.agent });
  expect([complete, s.calls()]).toEqual([true, ["01.1", "inspect.1", "review.1"]]);
  expect(result).toMatchObject({ doubts: undefined, inspected: true, checked: s.origin.git("rev-parse", BRANCH) });
});
