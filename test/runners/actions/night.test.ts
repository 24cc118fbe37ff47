// The built afk and the workflow's real steps, on the stand-in for GitHub Actions. A job always has the sandbox.
import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Actions, WORKFLOW } from "../../kit/actions.mjs";
import { MORNING, REPO_URL, SLOTS } from "../../kit/fixtures.mjs";
import { withLocalWorld } from "../../kit/local.mjs";
import { hasSandbox } from "../../run/sandbox/available.mjs";

function scenario(name, { settings, ...options }, play) {
  test.skipIf(!hasSandbox)(name, () =>
    withLocalWorld({ ...options, settings: { sandbox: undefined, ...settings } }, async (w) => {
      const actions = new Actions(w);
      await w.ok("setup", "--runner", "actions");
      w.publish();
      await play(w, actions);
    }),
  );
}

const linkOf = ({ id }) => `${REPO_URL}/actions/runs/${id}`;
const runOf = async (w, id, ...more) => (await w.json("status", ...more)).runs.find(({ prd }) => prd === id);
/** A later step asks git for the login that afk's own pushes use. */
const ASK_GIT = "echo url=https://github.com/acme/shop | GH_TOKEN=of-this-step git credential fill";
const SNOOPING = "implement; echo chatter; { env; git config --list; cat /proc/*/environ; } >seen.txt 2>&1; true";

const secrets = { steps: { "001-01": SNOOPING }, settings: { notify: "cat >>~/told" } };

scenario(
  "a public repo's night runs from a doubled tick, and leaks nothing",
  { prds: 1, ...secrets },
  async (w, actions) => {
    w.github.isPrivate = false;
    actions.runsWhatItFetched = true;
    // Nothing was ever booked, so origin lacks the build.
    expect([(await actions.tick()).conclusion, actions.isOn]).toEqual(["success", false]);
    await w.book(["001"]);
    expect((await actions.tick()).jobs.map(({ conclusion }) => conclusion)).toEqual(["success", "skipped"]);

    w.now = SLOTS[0];
    const ticks = await Promise.all([actions.tick(), actions.tick()]);
    const [run, ...others] = ticks.filter(({ jobs }) => jobs[1].conclusion !== "skipped");
    expect([w.field("001", "outcome"), others, w.github.pulls.length], actions.logOf(run)).toEqual(["success", [], 1]);
    const seen = w.originGit("show", `${w.branchOf("001")}:seen.txt`);
    expect(seen).toContain("AFK_PRD=001");
    expect(seen + actions.logOf(run)).not.toMatch(/tokenOfJob|GH_TOKEN\]|chatter/);
    expect(w.originGit("log", "-1", "--format=%ae", w.branchOf("001"))).toBe("developer@example.com");
    expect(w.read("../told")).toMatch(/001 is done.*\n.*is over\. Ready for review: 001\..*\n$/);

    await actions.tick();
    expect(actions.isOn).toBe(false);
    w.now = MORNING;
    const desktop = { cwd: w.clone("desktop") };
    expect(await runOf(w, "001", desktop)).toMatchObject({
      standing: "ready",
      runner: "actions",
      session: linkOf(run),
    });
    expect((await w.ok("logs", "001", desktop)).stdout).toMatch(
      new RegExp(`^${linkOf(run)}\n\\d\\d:\\d\\d starting .*001 is done`, "s"),
    );
  },
);

const failing = { prds: 2, tracker: "github", settings: { inspector: undefined } };

scenario("afk run starts a job for each PRD, and a private repo keeps what failed", failing, async (w, actions) => {
  const [good, bad] = w.ids;
  w.script(bad, 1, `implement; echo chatter; printf 'caf\\351' >latin1.txt; fail_check "2 is not 3"`);
  const { stdout } = await w.ok("run", good, bad, "--auto-approve");
  const runs = await actions.idle();
  expect(stdout).toContain(`${good} has started: ${linkOf(runs[0])}\n${bad} has started: ${linkOf(runs[1])}`);
  expect(
    w.ids.map((id) => w.field(id, "outcome")),
    actions.logOf(runs[0]),
  ).toEqual(["success", "halt-3d"]);
  expect((await w.ok("logs", bad)).stdout).toMatch(/chatter.*2 is not 3/s);
  expect(actions.artifactOf(runs[1])).toEqual([expect.stringMatching(/\.patch$/)]);
  const [patch] = actions.artifactOf(runs[1]);
  expect(readFileSync(`${w.root}/artifact-${runs[1].id}/${patch}`, "latin1")).toContain("+café");
});

const pausing = { prds: [{ slices: [{}, {}] }], steps: { "001-02": "pause; implement" } };

scenario("a job that dies is continued, and the next one stops before six hours", pausing, async (w, actions) => {
  await w.book(["001"]);
  w.now = SLOTS[0];
  const first = actions.tick();
  await w.agentPaused();
  // A command reports no cost, so this stands in for an agent that does.
  const [progress] = w.stateFiles(/progress\.json$/);
  writeFileSync(progress, JSON.stringify({ ...JSON.parse(readFileSync(progress, "utf8")), usage: { dollars: 7 } }));
  w.advance(0.1);
  await w.until("the job has noted its spending", () => w.entry("001").includes('"spent":{"dollars":7}'));
  await actions.crash();
  w.resumeAgent();
  expect(await runOf(w, "001")).toMatchObject({
    reason: expect.stringContaining('failed at the step "Run afk". The next tick goes on'),
    session: linkOf(await first),
  });

  w.advance(0.5);
  const second = actions.tick();
  await w.agentPaused();
  w.advance(5.5);
  expect((await second).conclusion).toBe("success");
  expect(w.entry("001")).toMatch(/slices-closed: #01\n.*limit of six hours/s);
  expect(w.field("001", "dollars")).toBe("7");
  expect([w.filesOf("001", "calls"), w.github.pulls.map(({ draft }) => draft)]).toEqual([["001-01.1"], [true]]);
});

scenario(
  "a job that dies while it waits for CI leaves one PR, which the next finishes",
  { prds: 1 },
  async (w, actions) => {
    actions.secrets.AFK_GITHUB_TOKEN = "a-token-of-the-user";
    w.github.newChecks = [{ name: "ci", conclusion: null }];
    await w.book(["001"]);
    w.now = SLOTS[0];
    actions.tick();
    await w.until("it waits for CI", () => actions.runs.some((run) => actions.logOf(run).includes("CI: waiting")));
    await actions.crash();
    w.pullOf("001").checks = ["success"];
    w.github.baseChecks = ["success"];
    const run = await actions.tick();
    expect([w.field("001", "outcome"), w.field("001", "checked")], actions.logOf(run)).toEqual([
      "success",
      w.originGit("rev-parse", w.branchOf("001")),
    ]);
    expect([w.filesOf("001", "calls"), w.github.pulls.map(({ draft }) => draft)]).toEqual([["001-01.1"], [false]]);
  },
);

const LIMIT = '{"result": "limit", "summary": "No usage is left.", "resetsAt": "2027-01-15T04:00:00Z"}';
const limited = { prds: [{ slices: [{}, {}] }], steps: { "001-02": `answer '${LIMIT}'` } };

scenario("a job does not sit out a usage limit, and the tick after it goes on", limited, async (w, actions) => {
  await w.book(["001"]);
  w.now = SLOTS[0];
  expect((await actions.tick()).conclusion).toBe("success");
  expect((await w.ok("status")).stdout).toMatch(/paused.*waits until 23:00 for the usage limit/s);
  // The branch has the agent's script, which now finds usage left.
  w.elsewhere(w.branchOf("001"), "Reset the limit", ({ write }) => write({ "agent/001-02.sh": null }));
  w.advance(3);
  await actions.tick();
  expect([w.field("001", "outcome"), w.field("001", "slices-closed")]).toEqual(["success", "#01, #02"]);
});

scenario("release cancels the job from another machine, and its pushed slice stays", pausing, async (w, actions) => {
  await w.ok("run", "001", "--auto-approve");
  await w.agentPaused();
  await w.ok("release", "001", "--auto-approve", { cwd: w.clone("desktop") });
  expect([actions.runs[0].conclusion, w.field("001", "cause"), actions.isOn]).toEqual(["cancelled", "stopped", false]);
  expect(w.filesOf("001", "src")).toEqual(["001-01.txt"]);
});

scenario(
  "doctor --live runs the user's own steps, the check and the agent in a job",
  { prds: 0 },
  async (w, actions) => {
    const withStep = (text, script) =>
      text.replace("      - id: afk-run\n", `      - name: Toolchain\n        run: ${script}\n$&`);
    const written = w.read(WORKFLOW);
    w.publish({ [WORKFLOW]: withStep(written, "echo no such version; exit 1") });
    const { stdout } = await w.fails("doctor", "--live", "--auto-approve");
    expect(stdout).toMatch(/failed at the step "Toolchain".*no such version/s);
    w.publish({ [WORKFLOW]: `${withStep(written, "echo fine")}      - run: ${ASK_GIT}\n` });
    expect((await w.ok("doctor", "--live", "--auto-approve")).stdout).toContain("A job passes the check");
    expect([actions.logOf(actions.runs[1]), actions.isOn]).toEqual([
      expect.stringMatching(/sh test.sh.*password=of-this-step/s),
      false,
    ]);
  },
);

scenario(
  "the evening refuses what would fail at night, and mends a workflow that is off",
  { prds: 1 },
  async (w, actions) => {
    const written = w.read(WORKFLOW);
    w.select(["001"]);
    w.publish({ [WORKFLOW]: written.replace(/(?<=AFK_BUILD: ")\w+/, "0".repeat(40)) });
    actions.mayOpenPulls = false;
    expect((await w.fails("plan")).stderr).toMatch(/pins another build.*may not open pull requests/s);

    expect((await w.ok("setup", "--agent", "claude")).stdout).toContain("gh secret set ANTHROPIC_API_KEY");
    w.publish();
    actions.secrets.AFK_GITHUB_TOKEN = "a-token-of-the-user";
    expect((await w.fails("plan")).stderr).toMatch(/^[^\n]*no secret that signs claude in/);
    // One who is no admin is not shown the secrets, which does not mean that they are missing.
    actions.isAdmin = false;
    expect((await w.book(["001"])).stdout).toMatch(/minutes +up to 360 for the runs/);

    actions.isOn = false;
    expect((await w.ok("status")).stdout).toMatch(/will not start.*switched off.*afk apply/s);
    expect((await w.ok("apply", "--auto-approve")).stdout).toContain("the workflow is switched off");
    expect(actions.isOn).toBe(true);
    await w.ok("destroy", "--auto-approve", { cwd: w.clone("desktop") });
    expect([w.field("001", "claim"), actions.isOn]).toEqual(["tracking", false]);
  },
);

scenario("a job that a person runs again announces nothing", { prds: 1, ...secrets }, async (w, actions) => {
  await w.ok("run", "001", "--auto-approve");
  const [{ id }] = await actions.idle();
  const [booking] = w.entry("001").match(/actions_\w+/);
  const env = { GITHUB_RUN_ID: `${id}`, GITHUB_OUTPUT: "/dev/null", GITHUB_SERVER_URL: "https://github.com" };
  await w.ok("job", "actions", "run", { env: { ...env, AFK_BOOKING: booking } });
  expect(w.read("../told")).toMatch(/^.*001 is done.*\n$/);
});

scenario("notify hears of each booking that one tick gives up", { prds: 2, ...secrets }, async (w, actions) => {
  await w.book(["001", "002"]);
  w.now = MORNING;
  w.advance(6);
  await actions.tick();
  expect(w.read("../told")).toMatch(/^.*001 was given up.*\n.*002 was given up.*\n.*Missed: 001, 002\.\n$/);
});
