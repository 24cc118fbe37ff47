import { expect, test } from "vitest";
import { sparingly } from "../../../src/status/runners.ts";
import { CLAUDE_SCRIPT } from "../../kit/claude.mjs";
import { configFiles, SLOTS } from "../../kit/fixtures.mjs";
import { withLocalWorld } from "../../kit/local.mjs";
import { deliver, nightFiles, success } from "../../kit/morning.mjs";

test("--watch announces each routine's end and then the night's", () =>
  withLocalWorld({ prds: 2 }, async (w) => {
    const cloud = { branch: "feature/001-work", trigger: "trig_1" };
    const night = (first, second) =>
      w.writeLedger(
        nightFiles([
          { ...cloud, id: "001", ...first },
          { id: "002", ...second },
        ]),
      );
    w.configure({ notify: "cat >> told.txt" });
    night({});
    const watching = w.ok("status", "--watch");
    await w.until("it has read the night", () => w.git("branch", "-r").includes("afk-runs"));
    night({ ...success(), ...deliver(w, "001", 500) }, { outcome: "halt-3a", cause: "budget" });
    let minutes = 0;
    await w.until("the night is summed up", () => {
      w.now = new Date(Date.parse(SLOTS[1]) + 60_000 * minutes++).toISOString();
      return w.has("told.txt") && w.read("told.txt").includes("is over");
    });
    expect((await watching).stdout).toMatch(/starts .*\d\d:\d\d ✓ 001 Feature 1: #500.*gh pr merge/s);
    expect(w.read("told.txt").split("\n")).toEqual([
      "acme/shop: 001 Feature 1: #500, checked, CI passed. https://github.com/acme/shop/pull/500",
      "acme/shop: the night of 2027-01-14 is over: 1 to merge, 1 needs you.",
      "",
    ]);
    expect((await w.ok("status", "--watch")).stderr).toContain("nothing to follow");
  }));

test("--watch learns from the service that a routine died, and keeps its log out of notify", () =>
  withLocalWorld(
    { prds: 1, files: { ...configFiles(), "afk.yaml": "version: 1\nnotify: cat >> ../told.txt\n" } },
    async (w) => {
      w.writeOutside({ "bin/claude": CLAUDE_SCRIPT });
      await w.book(w.ids);
      const [{ trigger }] = w.armed();
      w.now = SLOTS[0];
      w.worker.start("001");
      let screen = "";
      const watching = w.terminal("status", "--watch", { onText: (text) => (screen = text) });
      await w.until("it follows the night", () => screen.includes("Following"));
      w.service.logs[trigger] = "A private line";
      w.worker.fire("001");
      await w.until("the night is summed up", () => {
        w.advance(1 / 60);
        return w.has("../told.txt") && w.read("../told.txt").includes("is over");
      });
      expect((await watching).text).toMatch(
        /running since 20:07.*✗ 001 Feature 1: ended with no result.*afk release 001/s,
      );
      expect(w.read("../told.txt").split("\n")).toEqual([
        "acme/shop: 001 Feature 1: ended with no result.",
        "acme/shop: the night of 2027-01-14 is over: 1 needs you.",
        "",
      ]);
    },
  ));

test("a watched routine is asked about every 20 minutes, also after a failure, and never once it has ended", async () => {
  let minute = 0;
  const asked = [];
  const service = async () => {
    asked.push(minute);
    if (minute === 20) throw new Error("The service is down.");
    return { state: minute < 60 ? "running" : "ended" };
  };
  const ask = sparingly(service, { now: () => minute * 60_000 });
  const states = new Set();
  for (; minute < 200; minute += 2) states.add((await ask("trig_1").catch(() => ({ state: "failed" }))).state);
  expect([asked, [...states]]).toEqual([
    [0, 20, 40, 60],
    ["running", "failed", "ended"],
  ]);
});
