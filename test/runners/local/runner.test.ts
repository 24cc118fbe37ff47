import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { isAlive, lockIn, thisProcess } from "../../../src/core/lock.ts";
import { DAY } from "../../../src/core/time.ts";
import { openRepo } from "../../../src/git/repo.ts";
import { logFile } from "../../../src/run/log.ts";
import { runFolder, stateFolder } from "../../../src/runners/local/folders.ts";
import { notify } from "../../../src/runners/local/notify.ts";
import { prune } from "../../../src/runners/local/prune.ts";
import { localRunner } from "../../../src/runners/local/runner.ts";
import { bookingFile, changeBooking, saveBooking, watchBookings } from "../../../src/runners/local/store.ts";
import { SLOTS } from "../../kit/fixtures.mjs";
import { at, booking, OTHER_REPO, request, SETTINGS, useHome } from "./bookings.mjs";

const home = useHome();

async function open(remote = "git@github.com:acme/shop.git") {
  const root = join(home(), "shop");
  execFileSync("git", ["init", "-q", root]);
  execFileSync("git", ["-C", root, "remote", "add", "origin", remote]);
  const pullWriter = async () => ({ checkAccess() {} });
  const config = { local: { ...SETTINGS, agent: ["sh"] } };
  return localRunner({ repo: await openRepo(root), clock: { now: () => at("02:00") }, config, pullWriter });
}

function write(path, text = "") {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

describe("a booking", () => {
  test("is made switched off, and keeps what was approved until it is rewritten", async () => {
    const runner = await open();
    const { id, enabled } = await runner.create(request());
    expect([id, enabled]).toEqual([expect.stringMatching(/^local_\w+$/), false]);

    const changed = request({ slot: SLOTS[1], settings: { ...SETTINGS, check: "true" } });
    expect(await runner.arm(id, changed, { rewrite: false })).toMatchObject({
      enabled: true,
      nextRunAt: at("03:07"),
      request: { settings: SETTINGS },
    });
    expect((await runner.arm(id, changed, { rewrite: true })).request).toEqual(changed);
    expect(await runner.disarm(id)).toMatchObject({ enabled: false, unattended: false });
  });

  test("is private, and holds no password of origin's URL", async () => {
    const { id } = await (await open("https://me:hunter2@github.com/acme/shop.git")).create(request());
    expect(readFileSync(bookingFile(id), "utf8")).not.toMatch(/hunter2|me@/);
    expect([statSync(bookingFile(id)).mode & 0o777, statSync(stateFolder()).mode & 0o777]).toEqual([0o600, 0o700]);
  });

  test("that has started is neither moved nor cancelled", async () => {
    const runner = await open();
    const { id } = saveBooking(booking(1, { state: "started", startedAt: at("01:07") }));
    await expect(runner.arm(id, request(), { rewrite: true })).rejects.toThrow("has had its turn");
    expect(await runner.disarm(id)).toMatchObject({ enabled: false, firedAt: at("01:07") });
  });

  test("of another repo is listed, and an id from the ledger cannot name another file", async () => {
    const runner = await open();
    saveBooking(booking(1, {}, { repoUrl: OTHER_REPO }));
    expect((await runner.list()).triggers).toMatchObject([{ repoUrl: OTHER_REPO, nextRunAt: at("01:07") }]);
    expect(await runner.get("local_/../local_1")).toBeUndefined();
    expect(await runner.disarm("local_9")).toBeUndefined();
  });

  test.each([
    ["", /damaged/],
    [JSON.stringify({ ...booking(1), request: { prd: "001" } }), /damaged/],
    [JSON.stringify({ version: 2 }), /newer afk/],
  ])("whose file is %j is named, and hides no other", async (text, detail) => {
    const runner = await open();
    saveBooking(booking(2));
    const file = write(bookingFile("local_1"), text);
    const problem = { summary: expect.stringContaining(file), detail: expect.stringMatching(detail) };
    expect(await runner.list()).toMatchObject({ triggers: [{ id: "local_2" }], cutShort: true });
    await expect(runner.get("local_1")).rejects.toMatchObject({ diagnostics: [problem] });
    expect((await runner.checks()).flatMap(({ problems }) => problems)).toMatchObject([problem]);
  });

  test("loses none of the changes that are made at once, and a watcher sees the last", async () => {
    const { id } = saveBooking(booking(1, { startedAt: 0 }));
    const read = watchBookings();
    read();
    await Promise.all(Array.from({ length: 20 }, () => changeBooking(id, (b) => ({ startedAt: b.startedAt + 1 }))));
    expect(read().bookings).toMatchObject([{ startedAt: 20 }]);
  });
});

test.each([
  [{}, "dead", /afk work is not running/],
  [{ state: "started", holder: thisProcess() }, "running", /^$/],
  [
    { state: "started", holder: thisProcess(), pause: { kind: "limit", until: at("02:30") } },
    "paused",
    /until 21:30 for the usage limit/,
  ],
  [
    { state: "started", holder: thisProcess(), pause: { kind: "outage", until: at("02:30") } },
    "paused",
    /service is down.*again at 21:30/,
  ],
  [{ state: "started", holder: thisProcess(), pause: { kind: "ci", until: at("02:30") } }, "paused", /waits for CI/],
  [
    { state: "started", holder: "1-gone", pause: { kind: "limit", until: at("02:30") } },
    "dead",
    /`afk work` or `afk apply` goes on/,
  ],
  [{ state: "started", request: request({ closes: undefined }) }, "dead", /`afk run 001` goes on/],
  [{ state: "started", request: request({ closes: "2027-01-01T00:00:00Z" }) }, "dead", /delivers the finished slices/],
  [{ state: "missed", summary: "001 was missed: the machine slept" }, "ended", /the machine slept\.$/],
  [{ state: "ended", summary: "001 halted", kept: "/runs/1" }, "ended", /kept in \/runs\/1/],
])("a booking that is %j is reported as %s", async (fields, state, reason) => {
  const runner = await open();
  const { id } = saveBooking(booking(1, fields));
  const report = await runner.report(id);
  expect([report.state, report.reason ?? ""]).toEqual([state, expect.stringMatching(reason)]);
  expect((await runner.get(id)).unattended).toBe(state === "dead");
});

test("a log is followed to the end of its run, across a character that is written in two parts", async () => {
  const runner = await open();
  const { id } = saveBooking(booking(1, { state: "started", holder: thisProcess() }));
  const file = write(logFile(runFolder(id)), Buffer.from("one\ncaf\xc3", "latin1"));
  const lines = [];
  for await (const line of runner.log(id, { follow: true })) {
    if (lines.push(line) > 1) continue;
    appendFileSync(file, Buffer.from("\xa9\nlast", "latin1"));
    await changeBooking(id, () => ({ state: "ended" }));
  }
  expect(lines).toEqual(["one", "café", "last"]);
});

test("a lock outlives neither its process nor the reuse of its id", async () => {
  const other = spawn("sleep", ["60"]);
  try {
    const reused = `${other.pid}-0123456789abcdef`;
    write(stateFolder("locks", "test", reused));
    expect([isAlive(reused), isAlive(thisProcess())]).toEqual([false, true]);
    expect(await lockIn(stateFolder("locks", "test")).take(1)).toBe(true);
    expect(readdirSync(stateFolder("locks", "test"))).toEqual([thisProcess()]);
  } finally {
    other.kill();
    await once(other, "exit");
  }
});

test("logs go after 30 days, and work that was not pushed or not finished stays", () => {
  const kept = write(join(runFolder("local_2"), "work", "file"));
  const bookings = [
    booking(1, { state: "ended" }),
    booking(2, { state: "ended", kept }),
    booking(3, { state: "started" }),
  ];
  const logs = bookings.map((each) => write(logFile(runFolder(saveBooking(each).id))));
  const others = [write(stateFolder("work", "2027-01-14-abc.log")), write(stateFolder("rehearsals", "1-gone", "file"))];
  const left = (days) => {
    prune(at("12:00") + days * DAY);
    return [...logs, bookingFile("local_1"), ...others].map((path) => existsSync(path));
  };
  expect(left(28)).toEqual([true, true, true, true, true, false]);
  expect(left(30)).toEqual([false, true, true, false, false, false]);
});

test("notify gets its text as one line on stdin, and its failure is only told", async () => {
  expect(await notify("cat > told", "001 asks:\n$(touch made) \u001b[2J?", home())).toBeUndefined();
  expect(readFileSync(join(home(), "told"), "utf8")).toBe("001 asks: $(touch made) [2J?\n");
  expect(existsSync(join(home(), "made"))).toBe(false);
  expect(await notify("echo no network >&2; exit 3", "text", "/gone")).toBe("notify failed: no network");
});
