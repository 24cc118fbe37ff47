import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openRepo } from "../../src/git/repo.ts";
import { ownerOf } from "../../src/settings/selection/owner.ts";
import { parseSelection } from "../../src/settings/selection/read.ts";
import { entryText, MORNING, NIGHT, SLOTS, ZONE } from "../kit/fixtures.mjs";
import { TRACKER_KINDS, withWorld } from "../kit/world.mjs";

const FILE = "tonight.afk.yaml";
const NEXT_NIGHT = "2027-01-15";
const scenario = (name, options, use) => test(name, () => withWorld(options, use));

function written(w) {
  const { selection, problems } = parseSelection(w.read(FILE), FILE);
  expect(problems).toEqual([]);
  return selection;
}

describe.each(TRACKER_KINDS)("on a %s tracker", (tracker) => {
  const prds = [{ slices: [{ title: "Retry backoff" }] }, { body: "No stories.\n" }, {}, { status: "needs-triage" }];

  scenario("the queue is offered, and deleting one # chooses a PRD", { tracker, prds }, async (w) => {
    expect(await w.json("init")).toMatchObject({ night: NIGHT, selected: [], offered: w.ids.slice(0, 3) });
    expect(written(w)).toMatchObject({ night: NIGHT, timezone: ZONE, prds: [] });
    expect(w.read(FILE)).toMatch(/Retry backoff \(ci\).*no-user-stories/s);
    expect([w.claude.launches, w.dirt()]).toEqual([[], []]);

    w.write({ [FILE]: w.read(FILE).replace("#- ", "- ") });
    expect((await w.json("plan")).changes).toMatchObject([{ prd: w.ids[0], slot: SLOTS[0] }]);
  });

  scenario("--all follows the named PRDs, and names what it leaves out", { tracker, prds }, async (w) => {
    const [first, storyless, third] = w.ids;
    const report = await w.json("init", "#3", "--all");
    expect(report).toMatchObject({ selected: [third, first], offered: [storyless] });
    expect(report.notes.join()).toContain(`left out ${storyless}`);
    expect((await w.json("init", "2", "--force")).selected).toEqual([storyless]);
  });

  scenario("bookings come first, so applying the new file changes nothing", { tracker, prds: 3 }, async (w) => {
    const [first, second, third] = w.ids;
    await w.book([third, first]);
    await w.ok("init", "--force");
    await w.assertBooked([third, first]);
    expect(w.read(FILE)).toContain("booked for 22:07");
    expect((await w.json("init", "--force", second, first)).selected).toEqual([third, first, second]);
  });
});

scenario("from a subfolder it writes at the root, and points editors at the schema", { prds: 1 }, async (w) => {
  expect((await w.ok("init", "1", { cwd: join(w.repo, "docs") })).stdout).toMatch(
    /Selected: 001\nNext: afk ask .* afk plan/,
  );
  const [, schema] = w.read(FILE).match(/^# yaml-language-server: \$schema=(\S+)/);
  expect(JSON.parse(w.read(schema)).required).toEqual(["night", "prds"]);
});

scenario("an empty queue gives a valid file", {}, async (w) => {
  expect((await w.ok("init")).stdout).toContain("afk queue --all");
  expect(written(w).prds).toEqual([]);
});

scenario("flags set the night, and after midnight it is yesterday's", { now: "2027-01-15T05:30:00Z" }, async (w) => {
  expect((await w.json("init")).night).toBe(NIGHT);
  await w.ok("init", "--force", "--night", "2027-02-01", "--window", "10pm-7:00", "--timezone", "asia/tokyo");
  const window = { start: "22:00", end: "07:00" };
  expect(written(w)).toMatchObject({ night: "2027-02-01", timezone: "Asia/Tokyo", window });
});

scenario("bad input writes nothing", { prds: [{}, { status: "needs-triage" }] }, async (w) => {
  for (const [args, message] of [
    ["9 2 1 001", /Unknown PRD "9".*002 is not queueable.*001 is listed twice/s],
    ["--night 2027-01-13", /is over/],
    ["--night firday", /Did you mean friday/],
    ["--nights 8", /1 to 7/],
    ["--window 10-7", /morning or evening/],
    ["--window 22:00-23:00", /too short/],
    ["--timezone Mars/Olympus", /Unknown timezone/],
  ]) {
    expect((await w.fails("init", ...args.split(" "))).stderr).toMatch(message);
  }
  expect(w.has(FILE)).toBe(false);
});

scenario("only a past night's file is replaced without --force", { prds: 1 }, async (w) => {
  for (const [text, ...args] of [
    [`night: ${NIGHT}\nprds: [1]\n`],
    [`night: ${NIGHT}\nprds: [1]\n`, "--night", NEXT_NIGHT],
    [`night: ${NEXT_NIGHT}\nprds: [1]\n`],
    ["night: 2027-01-01\nprds: [1\n"],
  ]) {
    w.write({ [FILE]: text });
    expect((await w.fails("init", ...args)).stderr).toContain("add --force");
    expect(w.read(FILE)).toBe(text);
  }
  await w.ok("init", "--force");

  const settings = { timezone: "America/Chicago", model: "a-model", connectors: "keep", claims: "ledger" };
  w.select(["001"], { night: "2027-01-13", window: "9pm-6am", colour: "red", ...settings });
  expect((await w.ok("init")).stderr).toContain("colour");
  expect(written(w)).toMatchObject({ night: NIGHT, window: { start: "21:00", end: "06:00" }, prds: [], ...settings });
});

scenario("the next day starts from the record's overflow and settings", { prds: 4 }, async (w) => {
  await w.book(["001", "004", "003", "002"], { window: "20:00-22:00", model: "a-model" });
  w.write({ [FILE]: null });
  w.setState("003", "needs-info");
  w.now = MORNING;
  const ended = entryText({ id: "001", ...w.rows()[0], claim: "in-progress", outcome: "success" });
  w.writeLedger({ [`${NIGHT}/001.md`]: ended });

  expect((await w.ok("init")).stderr).toMatch(/not reconciled yet for 001/);
  const window = { start: "20:00", end: "22:00" };
  expect(written(w)).toMatchObject({ night: NEXT_NIGHT, window, model: "a-model", prds: ["004", "002"] });
});

scenario(
  "another clone gets your bookings in a window that holds them; a teammate's does not",
  { prds: 8 },
  async (w) => {
    const booked = w.ids.slice(0, 7);
    await w.book(booked, { window: "19:00-09:00" });
    const cwd = w.clone("laptop");
    expect(await w.json("init", { cwd })).toMatchObject({
      selected: booked,
      notes: [expect.stringMatching(/19:00-09:00/)],
    });
    expect((await w.ok("init", "--force", "--window", "22:00-07:00", { cwd })).stderr).toMatch(/outside this window/);

    const teammate = w.clone("teammate", { email: "teammate@example.com" });
    expect(await w.json("init", { cwd: teammate })).toMatchObject({ selected: [], offered: ["008"] });
  },
);

scenario("a weekend's file is kept until its last night is over", { prds: 1 }, async (w) => {
  expect((await w.ok("init", "--night", "friday", "--nights", "3")).stdout).toContain(`3 nights from ${NEXT_NIGHT}`);
  w.now = "2027-01-16T20:00:00Z";
  expect((await w.fails("init")).stderr).toMatch(/2027-01-15 to\s+2027-01-17/);
  expect(await w.json("init", "--force")).toMatchObject({ night: "2027-01-16", nights: 2 });
  w.now = "2027-01-18T20:00:00Z";
  expect(await w.json("init")).toMatchObject({ night: "2027-01-18", nights: 1 });
});

scenario("the file leaves to afk.yaml what that gives, and keeps the user's own choice", { prds: 1 }, async (w) => {
  await w.ok("init");
  w.write({
    [FILE]: `${w.read(FILE)}model: mine\n`,
    "afk.yaml": "timezone: America/Chicago\nwindow: 22:00-07:00\nmodel: ours\nclaims: ledger\n",
  });
  await w.ok("init", "--force");
  expect(w.read(FILE).match(/^\w+/gm)).toEqual(["version", "owner", "night", "model", "prds"]);
  expect(written(w)).toMatchObject({ model: "mine", owner: w.git("config", "user.email") });
});

scenario("a booked PRD keeps its model and its note", { prds: 2 }, async (w) => {
  await w.book(["001"]);
  const wishes = { model: "opus", note: 'Say "hi": #1\nthen stop' };
  w.write({
    [FILE]: JSON.stringify({
      night: NIGHT,
      prds: [
        { prd: "1", ...wishes },
        { prd: "2", note: "Old" },
      ],
    }),
  });
  await w.ok("init", "2", "--force");
  expect([written(w).prds, written(w).wishes]).toEqual([["001", "002"], { "001": wishes }]);
});

test.each([
  ["names them", "owner: Teammate@example.com\n", "me@example.com"],
  ["they committed", "", "teammate@example.com"],
])("a teammate's file, which %s, is replaced without its settings", (_, owner, author) =>
  withWorld({ prds: 1 }, async (w) => {
    w.write({ [FILE]: `${owner}night: ${NIGHT}\ntimezone: Asia/Tokyo\nmodel: theirs\nprds: [1]\n` });
    w.git("add", FILE);
    w.git("commit", "--quiet", "--message=Book", `--author=A <${author}>`);
    expect((await w.ok("init")).stderr).toContain("teammate@example.com");
    expect([written(w).timezone, written(w).model, written(w).prds]).toEqual([ZONE, undefined, []]);
    await w.fails("init");
  }),
);

scenario("a file with no owner is yours once you edit it, or where a shallow clone hides its author", {}, async (w) => {
  const ownerIn = async (root) => ownerOf(await openRepo(root, { offline: true }), { file: FILE });
  w.write({ [FILE]: `night: ${NIGHT}\nprds:\n` });
  w.git("add", FILE);
  w.git("commit", "--quiet", "--message=Book");
  w.git("commit", "--quiet", "--allow-empty", "--message=Other", "--author=A <other@example.com>");
  const shallow = join(w.root, "shallow");
  w.git("clone", "--quiet", "--depth=1", `file://${w.repo}`, shallow);
  expect(await ownerIn(shallow)).toBeUndefined();
  w.write({ [FILE]: `night: ${NIGHT}\nprds: [1]\n` });
  expect(await ownerIn(w.repo)).toBeUndefined();
});
