import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { releaseEntry } from "../../src/ledger/edits.ts";
import { NotStartable } from "../../src/model/job.ts";
import { ALL, BRANCH, slicePath, stage } from "./stage.mjs";

describe("a build", () => {
  test("does its slices in dependency order, a commit each, and ends in one checked PR", async () => {
    const s = stage({
      slices: ["02", "None"],
      steps: { "02": "implement; answer done 'Added the table.'" },
      real: ALL,
    });
    const before = [s.mine.git("rev-parse", "HEAD"), s.origin.git("rev-parse", "main")];
    const run = await s.run({ work: { note: "Keep the old URL." } });

    const tip = s.origin.git("rev-parse", BRANCH);
    const [pull] = s.github.pulls;
    expect(s.subjects()).toEqual(["feat: part 2", "feat: part 1"]);
    expect(s.origin.git("log", "-1", "--format=%an %(trailers:key=Afk-Slice)", BRANCH)).toBe("Owner Afk-Slice: 01");
    expect(s.changed()).toEqual([slicePath("01"), slicePath("02"), "src/001-01.txt", "src/001-02.txt"]);
    expect(s.show(slicePath("01"))).toContain("Status: done");
    expect(s.prompt("01.1")).toMatch(/Sell them[\s\S]*Added the table[\s\S]*Build part 1[\s\S]*Keep the old URL/);
    expect(pull).toMatchObject({ title: "feat: gift cards (PRD 001)", base: "main", draft: false });
    expect(pull.body).toContain(`afk ran \`sh check.sh\` on ${tip}, merged into ${before[1]} in a fresh clone`);
    expect(pull.body).toContain("**02 Part 2**: Added the table.");
    expect(await run.entry()).toMatchObject({ outcome: "success", closed: ["01", "02"], left: [], checked: tip });
    expect(run).toMatchObject({ complete: true, summary: `001 is done. PR (2 slices, checked): ${run.result.pr}` });
    expect([s.mine.git("rev-parse", "HEAD"), s.origin.git("rev-parse", "main")]).toEqual(before);
    expect(readdirSync(run.ports.folder)).not.toContain("work");
    expect((await run.go()).result).toEqual(run.result);
    expect([s.calls().length, s.github.pulls.length]).toEqual([2, 1]);
  });

  test("gives a failed check back to the agent", async () => {
    const s = stage({
      steps: { "01": "implement; if [ $call = 3 ]; then rm FAILING; else echo off by $call >FAILING; fi" },
    });
    expect((await s.run()).complete).toBe(true);
    expect(s.prompt("01.2")).toMatch(/Build part 1[\s\S]*off by 1/);
    expect(s.prompt("01.3")).toMatch(/off by 2[\s\S]*last try/);
    expect(s.github.pulls[0].body).toContain("Passed only after a repair: slice 01 on try 3.");
  });

  test("leaves out a slice that stays red, skips what waits on it, and keeps the attempt", async () => {
    const step = `implement; echo "$SHOP_TOKEN in $PWD/src" >FAILING; answer done 'All tests pass.'`;
    const s = stage({ slices: ["None", "01", "None"], steps: { "01": step.replace("$SHOP_TOKEN", "wrong total") } });
    const run = await s.run();
    expect(s.calls()).toEqual(["01.1", "01.2", "01.3", "03.1"]);
    expect(s.changed()).toEqual([slicePath("03"), "src/001-03.txt"]);
    expect(s.github.pulls).toMatchObject([{ title: "feat: gift cards (PRD 001) [partial]", draft: true }]);
    expect(s.github.pulls[0].body).toMatch(/01 Part 1\*\*: failed.*\n.*02 Part 2\*\*: waits on 01/);
    const entry = await run.entry();
    expect(entry).toMatchObject({ outcome: "halt-3d", cause: "slice-failed", needsInfo: ["01"], left: ["01", "02"] });
    expect(entry.rca).toContain("wrong total in ./src");
    expect(entry.text).not.toContain(s.home.root);
    s.mine.git("apply", join(run.ports.folder, "slice-01.patch"));
    expect(s.mine.read("src/001-01.txt")).toBe("work on 01\n");
  });

  test("records a question, and opens no PR without a commit", async () => {
    const s = stage({ steps: { "01": "answer blocked 'Which rate?'" } });
    const run = await s.run();
    expect(await run.entry()).toMatchObject({
      cause: "question",
      questions: [{ slice: "01", question: "Which rate?" }],
    });
    expect([run.summary, s.github.pulls, s.calls()]).toEqual(["001 halted. Slice 01 asks: Which rate?", [], ["01.1"]]);
  });

  test("takes done with no change for a failure, and already-done for a closed slice", async () => {
    const s = stage({ slices: ["None", "None"], steps: { "01": "true", "02": "answer already-done 'See cart.ts.'" } });
    const { result } = await s.run();
    expect(result).toMatchObject({
      closed: ["02"],
      needsInfo: ["01"],
      rca: expect.stringContaining("changed nothing"),
    });
    expect(s.changed()).toEqual([slicePath("02")]);
  });

  test.each([
    ["check", { files: { FAILING: "no database" } }],
    ["install", { settings: { install: "echo no database; exit 3" } }],
  ])("starts no agent where the %s is red from the start", async (_name, options) => {
    const s = stage(options);
    const { result } = await s.run();
    expect(result).toMatchObject({ outcome: "halt-3a", cause: "red-at-start", needsInfo: [], pr: undefined });
    expect([result.rca.includes("no database"), s.calls()]).toEqual([true, []]);
  });

  test("with no check is an unverified draft", async () => {
    const s = stage({ settings: { check: null } });
    expect(await s.run()).toMatchObject({ complete: false, result: { outcome: "success", checked: undefined } });
    expect(s.github.pulls).toMatchObject([{ draft: true, body: expect.stringContaining("**Unverified.**") }]);
  });

  test("on GitHub shows its claim while it works, and closes its issues through the PR alone", async () => {
    const words = "Fixes #7, thanks @octocat [skip ci]";
    const s = stage({
      settings: { tracker: "github" },
      steps: { 24: `implement; answer done '${words}'`, 25: "answer already-done" },
    });
    const parent = s.github.issue(23, "Gift cards", { labels: ["tracking", "scheduled"] });
    for (const number of [24, 25]) s.github.issue(number, "A part", { parent: 23, labels: ["ready-for-agent"] });
    const seen = new Set();
    const run = await s.run({ prd: "23", ports: { progress: () => seen.add(parent.labels.join()) } });

    expect([[...seen, parent.labels.join()], run.complete]).toEqual([
      ["tracking,scheduled", "tracking,in-progress", "tracking"],
      true,
    ]);
    const pull = await run.ports.pulls.get(s.github.pulls[0].number);
    expect(pull.closes).toEqual([24, 25, 23]);
    expect(pull.body + s.origin.git("log", pull.branch)).not.toMatch(/#7|[^`]@octocat|\[skip ci/);
  });

  test("follows the repo's ways, and the agent's title and description", async () => {
    const verdict = {
      result: "done",
      title: "Round `@shop/cart`",
      summary: "Two:\n\n- a\n- b",
      description: "## Why\n\nCents.",
    };
    const files = { DCO: "", "CONTRIBUTING.md": "", "pull_request_template.md": "## Why" };
    const s = stage({ files, steps: { "01": `implement; cp "$HOME/verdict" "$AFK_RESULT"` } });
    s.mine.git("rm", ".commitlintrc");
    s.mine.publish({});
    s.home.write({ verdict: JSON.stringify(verdict) });
    await s.run();
    expect(s.prompt("01.1")).toMatch(/Read `CONTRIBUTING.md`.*This is the template:\s+```text\n## Why/s);
    expect(s.origin.git("log", "-1", "--format=%B", BRANCH)).toMatch(
      /^Round `@shop\/cart`\n\n> Two:\n>\n> - a\n> - b\n\nAfk-Prd: 001\nAfk-Slice: 01\nSigned-off-by: Owner </,
    );
    const [pull] = s.github.pulls;
    expect(pull.title).toBe("Round `@shop/cart` (PRD 001)");
    const body = /^## Why\n\nCents.\n\n<!-- afk:start.*\*\*01 Part 1\*\*\n {2}> Two:\n {2}> \n {2}> - a\n {2}> - b\n/s;
    expect(pull.body).toMatch(body);

    s.script({ review: "implement" });
    await s.followUp(["review"], { note: "More." });
    expect([pull.body, s.subjects()[1]]).toEqual([expect.stringMatching(body), "Answer the review"]);
  });

  test("keeps a secret out of the ledger and the log", async () => {
    const s = stage({ settings: { check: "echo $SHOP_API_KEY https://me:hunter2@db.example; false" } });
    vi.stubEnv("SHOP_API_KEY", "0123456789abcdef");
    const run = await s.run();
    const told = (await run.entry()).text + run.log();
    expect(told).toContain("[SHOP_API_KEY] https://db.example");
    expect(told).not.toMatch(/0123456789abcdef|hunter2/);
  });
});

describe("the claim", () => {
  test("is refused where the entry is released just before it", async () => {
    const s = stage({ real: ["ledger"] });
    const { ports, go, entry } = await s.book();
    async function readWork() {
      await ports.ledger.update((state) => ({
        subject: "Release",
        files: releaseEntry(state, state.entries[0], { dropRow: true }),
      }));
      return ports.readWork();
    }
    expect((await go({ readWork })).kind).toBe("not-ours");
    expect([(await entry()).phase, s.calls()]).toEqual(["released", []]);
  });

  test("is refused where another booking has the entry", async () => {
    const s = stage({ real: ["ledger"] });
    const [first, second] = [await s.book(), await s.book()];
    expect([(await first.go()).kind, (await second.entry()).phase]).toEqual(["not-ours", "scheduled"]);
  });

  test("is not taken for a PRD that can no longer start", async () => {
    const readWork = () => Promise.reject(new NotStartable({ summary: "PRD 002 did not succeed" }));
    const run = await stage({ real: ["ledger"] }).run({ ports: { readWork } });
    expect([run.kind, (await run.entry()).missed]).toEqual(["missed", "PRD 002 did not succeed."]);
    expect((await run.go()).kind).toBe("missed");
  });
});

describe("a run that is held up", () => {
  const inMinutes = (minutes) => new Date(Date.now() + minutes * 60_000).toISOString();
  const limited = (resetsAt) =>
    `if [ $call = 1 ]; then echo 1 >half; answer limit '' ${resetsAt}; else test -f half && implement; fi`;

  test.each([
    ["its reset", 90, inMinutes(90)],
    ["15 minutes", 15, ""],
  ])("by the usage limit waits for %s, and keeps the work", async (_name, minutes, resetsAt) => {
    const s = stage({ steps: { "01": limited(resetsAt) } });
    const pauses = [];
    const run = await s.run({ ports: { paused: (pause) => pauses.push(pause?.until) } });
    expect(Math.abs(pauses[0] - Date.parse(inMinutes(minutes)))).toBeLessThan(5 * 60_000);
    expect([pauses.length, pauses[1], run.result.endedAt >= pauses[0], run.complete]).toEqual([
      2,
      undefined,
      true,
      true,
    ]);
  });

  test("by a limit that outlasts its window delivers what it has", async () => {
    const s = stage({ slices: ["None", "None"], steps: { "02": limited(inMinutes(600)) } });
    const run = await s.run({ closes: inMinutes(120) });
    expect(run.result).toMatchObject({ outcome: "halt-3a", cause: "window", closed: ["01"], needsInfo: [] });
    expect(readFileSync(join(run.ports.folder, "slice-02.patch"), "utf8")).toContain("b/half");
  });

  test.each(["stopped", "window"])("ends its agent and delivers what it has: %s", async (cause) => {
    const s = stage({ slices: ["None", "None"], steps: { "02": 'implement; echo $$ >"$here/pid"; sleep 600' } });
    const stop = new AbortController();
    const { go, ports } = await s.book({ closes: inMinutes(60), ports: { signal: stop.signal } });
    const running = go();
    await vi.waitUntil(() => s.has("agent/pid"), { timeout: 60_000 });
    if (cause === "stopped") stop.abort();
    else ports.clock.ahead += 3_600_000;

    expect((await running).result).toMatchObject({ outcome: "halt-3a", cause, closed: ["01"], left: ["02"] });
    expect(s.github.pulls).toMatchObject([{ draft: true, body: expect.stringContaining("was not reached") }]);
    expect(existsSync(join(ports.folder, "slice-02.patch"))).toBe(true);
    expect(s.changed()).not.toContain("src/001-02.txt");
  });

  const refusing = (times) => ({
    "hooks/update": `#!/bin/sh\ncase $1 in *feature*) echo >>refused; [ $(wc -l <refused) -gt ${times} ] || { echo try later; exit 1; }; esac\n`,
  });

  test("by a push that fails for a while goes on, and delivers everything", async () => {
    const s = stage({ slices: ["None", "None"] });
    s.origin.write(refusing(4));
    expect([(await s.run()).complete, s.subjects().length]).toEqual([true, 2]);
  });

  test("by a push that keeps failing keeps its clone and says where", async () => {
    const s = stage();
    s.origin.write(refusing(99));
    const run = await s.run();
    expect(run.result).toMatchObject({ cause: "not-delivered", closed: [], rca: expect.stringContaining("try later") });
    expect([run.summary.includes(run.kept), run.log().includes(run.kept)]).toEqual([true, true]);
    expect(run.result.rca).not.toContain(s.home.root);
    expect(s.home.git("-C", run.kept, "show", `${BRANCH}:src/001-01.txt`)).toBe("work on 01");
  });

  test("by GitHub leaves its slices open, and the next run only opens the PR", async () => {
    const s = stage();
    s.github.fail(/POST \/pulls/, { status: 503, times: 99 });
    expect((await s.run()).result).toMatchObject({ cause: "not-delivered", closed: [], left: ["01"] });
    s.github.heal();
    expect(await s.run()).toMatchObject({ complete: true, result: { closed: ["01"] } });
    expect([s.calls(), s.github.pulls.length]).toEqual([["01.1"], 1]);
  });
});
