import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import which from "which";
import { parseLedger } from "../../../src/ledger/format.ts";
import { DATE_SCRIPT } from "../../kit/date.mjs";
import { entryText, NIGHT, SLOTS } from "../../kit/fixtures.mjs";
import { quoted } from "../../kit/git.mjs";
import { World } from "../../kit/world.mjs";

const [LEDGER, HOOK] = ["ledger.sh", "skills-hook.sh"].map((name) =>
  fileURLToPath(new URL(`../../../src/runners/routines/workers/${name}`, import.meta.url)),
);

let w: World;
beforeEach(async () => {
  w = await World.create({ now: SLOTS[0] });
  // The script's clock is the world's, and it waits for nothing.
  w.writeOutside({
    "bin/date": DATE_SCRIPT,
    "bin/sleep": "#!/bin/sh\n",
  });
});
afterEach(() => w.close());

const execute = (program, args, { cwd = w.repo, env = {} } = {}) =>
  new Promise((resolve) => {
    execFile(program, args, { cwd, env: w.environment(env) }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
const ledger = async (action, id, ...args) => (await execute("sh", [LEDGER, action, NIGHT, id, ...args])).code;
const startIn = async (cwd, id) => (await execute("sh", [LEDGER, "start", NIGHT, id], { cwd })).code;
const entry = (id, fields = {}) => entryText({ id, title: "Work", trigger: "trig_1", slot: SLOTS[0], ...fields });
const place = (entries) =>
  w.writeLedger(Object.fromEntries(Object.entries(entries).map(([id, text]) => [`${NIGHT}/${id}.md`, text])));
const parsed = (id) => parseLedger(new Map([[`.afk-runs/${NIGHT}/${id}.md`, w.entry(id)]])).entries[0];

test.skipIf(!which.sync("shellcheck", { nothrow: true }))("both scripts are clean under shellcheck", async () => {
  expect(await execute(which.sync("shellcheck"), [LEDGER, HOOK])).toMatchObject({ code: 0, stdout: "" });
});

describe("ledger.sh", () => {
  test("start and finish change only their fields, and leave the clone as it was", async () => {
    const id = "it's * 请求";
    place({ [id]: `${entry(id)}note: mine\n` });
    w.commit({ "src/a.txt": "a\n" });
    w.write({ "src/a.txt": "staged\n" });
    w.git("add", "-A");
    const clone = () => [w.git("for-each-ref"), w.git("status", "--porcelain"), readdirSync(w.env.TMPDIR)];
    const before = clone();
    expect(await startIn(join(w.repo, "src"), id)).toBe(0);
    expect(w.entry(id)).toBe(
      `${entry(id, { claim: "in-progress", "run-ts": w.now })}note: mine\n`.replace(
        "run-ts",
        `started: ${w.now}\nrun-ts`,
      ),
    );
    const pr = "https://github.com/acme/shop/pull/7?a=1&b=\\n";
    expect(await ledger("finish", id, "success", "--pr", pr, "--closed", "01, #02")).toBe(0);
    const fields = { claim: "done", outcome: "success", pr, "slices-closed": "#01, #02", "run-ts": w.now };
    expect(w.entry(id)).toBe(`${entry(id, fields)}note: mine\n`.replace("run-ts", `started: ${w.now}\nrun-ts`));
    expect(clone().map((part) => `${part}`.replace(/^.*origin\/afk-runs\n/m, ""))).toEqual(before.map(String));
  });

  test.each([
    ["halt-3d", "tracking"],
    ["halt-3e", "in-progress"],
  ])("%s keeps its RCA as text, and is not overwritten", async (outcome, claim) => {
    place({ "001": entry("001", { claim: "in-progress" }).replaceAll("\n", "\r\n") });
    w.writeOutside({ "rca.md": "Needs $(a decision) & \\n.\r\n\nclaim: done\rreconciled: 2027-01-15" });
    expect(await ledger("finish", "001", outcome, "--needs-info", "02 03", "--rca-file", "../rca.md")).toBe(0);
    const rca = "Needs $(a decision) & \\n.\n\nclaim: done\nreconciled: 2027-01-15";
    expect(parsed("001")).toMatchObject({ outcome, rca, needsInfo: ["02", "03"], reconciled: false });
    expect(w.entry("001")).toContain(`\nclaim: ${claim}\n`);
    expect([await ledger("finish", "001", "success"), await ledger("start", "001")]).toEqual([1, 1]);
  });

  test("questions, what is left and another branch read back exactly", async () => {
    place({ "dark mode": `${entry("dark mode", { claim: "in-progress" })}branch: feature/dark-mode\ntodo: -\n` });
    const question = 'Is "C:\\n" 对?\nclaim: done';
    w.writeOutside({ "q.txt": `${question.replace("\n", "\r\n")}\n` });
    const asking = ["--question", "dark mode", "../q.txt", "--question", "-", "../q.txt"];
    const lists = ["--needs-info", "dark mode", "--left", "01-a, b", "--branch", "claude/dark"];
    expect(await ledger("finish", "dark mode", "halt-3d", ...asking, ...lists)).toBe(0);
    expect(parsed("dark mode")).toMatchObject({
      cause: "question",
      questions: [{ slice: "dark mode", question }, { question }],
      needsInfo: ["dark mode"],
      left: ["01-a", "b"],
      assignment: { branch: "claude/dark" },
    });
  });

  test.each(["é", "请", "line\n"])("a long report of %j keeps its start and its end", async (filler) => {
    place({ "001": entry("001", { claim: "in-progress" }) });
    w.writeOutside({ "rca.md": `Cause${filler.repeat(100_000)}Fix` });
    expect(await ledger("finish", "001", "halt-3a", "--rca-file", "../rca.md")).toBe(0);
    expect(w.entry("001").match(/bytes cut|\uFFFD/g)).toEqual(["bytes cut"]);
    expect(parsed("001").rca).toMatch(/^Cause.*about \d+ bytes cut.*Fix$/s);
  });

  const success = { claim: "done", outcome: "success" };
  test.each([
    ["succeeded", { [`${NIGHT}/001`]: success }, undefined],
    [
      "succeeded before a cancelled booking",
      { "2027-01-02/001": success, [`${NIGHT}/001`]: { claim: "tracking" } },
      undefined,
    ],
    [
      "succeeded at its last try",
      { [`${NIGHT}/earlier/001.9`]: { outcome: "halt-3d" }, [`${NIGHT}/earlier/001.10`]: success },
      undefined,
    ],
    [
      "halted after a success",
      { "2027-01-02/001": success, [`${NIGHT}/001`]: { outcome: "halt-3d" } },
      "halted (halt-3d)",
    ],
    [
      "succeeded before a run that only mended its PR",
      { "2027-01-02/001": success, [`${NIGHT}/001`]: { outcome: "halt-3d", todo: "red-ci, review" } },
      undefined,
    ],
    [
      "succeeded before a follow-up that was missed",
      { "2027-01-02/001": success, [`${NIGHT}/001`]: { claim: "tracking", missed: "Closed.", todo: "slices" } },
      undefined,
    ],
    [
      "halted before a run that only mended its PR",
      { "2027-01-02/001": { outcome: "halt-3d" }, [`${NIGHT}/001`]: { ...success, todo: "review" } },
      "halted (halt-3d)",
    ],
    ["is under way", { [`${NIGHT}/001`]: { claim: "in-progress" } }, "has not finished"],
    ["never started", { [`${NIGHT}/001`]: {} }, "did not run"],
    ["has no entry", { [`${NIGHT}/1`]: success }, "did not run"],
  ])("a stacked PRD whose base %s", async (_, bases, why) => {
    const stack = (id, after, fields) => `${entry(id, fields)}branch: feature/${id}\ntodo: -\n${after}`;
    const files = Object.entries(bases).map(([name, fields]) => [`${name}.md`, stack("001", "", fields)]);
    w.writeLedger({ ...Object.fromEntries(files), [`${NIGHT}/002.md`]: stack("002", "after: 001\n") });
    const { code, stdout } = await execute("sh", [LEDGER, "start", NIGHT, "002"]);
    const { phase, missed } = parsed("002");
    expect([code, phase, missed, stdout.includes("feature/001")]).toEqual(
      why ? [1, "released", `It builds on PRD 001, which ${why}.`, false] : [0, "working", undefined, true],
    );
  });

  test("a slice that asks needs information, whether or not the worker says so", async () => {
    place({ "001": entry("001", { claim: "in-progress" }) });
    w.writeOutside({ "q.txt": "Which?" });
    const asking = ["--question", "02", "../q.txt", "--question", "03", "../q.txt"];
    expect(await ledger("finish", "001", "success", ...asking)).toBe(2);
    expect(await ledger("finish", "001", "halt-3d", ...asking, "--needs-info", "03,04")).toBe(0);
    expect(parsed("001").needsInfo).toEqual(["02", "03", "04"]);
  });

  test("success is refused until the work is on origin", async () => {
    place({ "001": entry("001", { claim: "in-progress", branch: "feature/001", todo: "-" }) });
    const finish = () => ledger("finish", "001", "success");
    const conflicting = (branch) => [w.git("switch", "-c", branch, w.branch), w.commit({ "a.txt": branch })];
    ["other", "feature/001"].forEach(conflicting);
    expect(await finish()).toBe(2);
    w.git("push", "origin", "HEAD");
    expect(() => w.git("merge", "other")).toThrow();
    expect(await finish()).toBe(2);
    w.commit({ "a.txt": "both" });
    expect(await finish()).toBe(2);
    w.git("push", "origin", "HEAD");
    expect(await finish()).toBe(0);
  });

  test("a worker that finds nothing to go on from records a miss", async () => {
    place({ "001": entry("001") });
    const reason = '"#7" was closed.\nclaim: done';
    expect([await ledger("miss", "001", reason), await ledger("start", "001")]).toEqual([1, 0]);
    expect(await ledger("miss", "001", reason)).toBe(0);
    expect(parsed("001")).toMatchObject({ phase: "released", missed: reason });
  });

  test("it runs with CRLF line ends", async () => {
    place({ "001": entry("001") });
    w.writeOutside({ "crlf.sh": readFileSync(LEDGER, "utf8").replaceAll("\n", "\r\n") });
    expect([(await execute("sh", ["../crlf.sh", "start", NIGHT, "001"])).code, parsed("001").phase]).toEqual([
      0,
      "working",
    ]);
  });

  test("it signs where git does", async () => {
    place({ "001": entry("001") });
    const signature = "-----BEGIN PGP SIGNATURE-----\\nsigned\\n-----END PGP SIGNATURE-----\\n";
    w.writeOutside({
      "bin/gpg": `#!/bin/sh\ncat >/dev/null\nprintf '\\n[GNUPG:] SIG_CREATED \\n' >&2\nprintf -- '${signature}'\n`,
    });
    w.git("config", "commit.gpgsign", "true");
    expect(await ledger("start", "001")).toBe(0);
    expect(w.originGit("cat-file", "commit", "afk-runs")).toContain("gpgsig");
  });

  test("it refuses what is not its own, and bad arguments", async () => {
    place({
      booked: entry("booked"),
      started: entry("started", { claim: "in-progress" }),
      released: entry("released", { claim: "tracking" }),
      stamped: entry("stamped", { reconciled: NIGHT }),
      timeless: entry("timeless", { slot: "soon" }),
    });
    const tip = w.originGit("rev-parse", "afk-runs");
    for (const id of ["started", "released", "stamped", "timeless", "absent"])
      expect(await ledger("start", id), id).toBe(1);
    for (const id of ["booked", "released"]) expect(await ledger("finish", id, "success"), id).toBe(1);
    const wrong = [
      [],
      ["great"],
      ["success", "--pr"],
      ["success", "--pr", "a\nb"],
      ["success", "--x", "1"],
      ["halt-3a", "--rca-file", "none"],
    ];
    for (const args of wrong) expect(await ledger("finish", "started", ...args), `${args}`).toBe(2);
    expect([await ledger("start", "../booked"), await ledger("begin", "booked")]).toEqual([2, 2]);
    expect(w.originGit("rev-parse", "afk-runs")).toBe(tip);
  });

  test.each(["2027-12-31T23:07:00Z", "2028-02-28T23:07:00Z", "2028-02-29T23:07:00Z", "2027-08-09T08:09:08Z"])(
    "a slot at %s holds for two hours exactly",
    async (slot) => {
      place({ "001": entry("001", { slot }) });
      w.now = slot;
      w.advance(2 + 1.5 / 3600);
      expect(await ledger("start", "001")).toBe(1);
      w.now = slot;
      w.advance(2);
      expect(await ledger("start", "001")).toBe(0);
    },
  );

  test("of workers that race in the same second, one starts each PRD", async () => {
    const ids = ["001", "001", "001", "002", "002", "003"];
    place(Object.fromEntries(ids.map((id) => [id, entry(id)])));
    const clones = ids.map((_, index) => w.clone(`worker-${index}`));
    // Nobody pushes until all have built a commit on the same tip.
    const gate = quoted(join(w.root, "gate"));
    w.writeOutside({
      "gate/.keep": "",
      "bin/git": `#!/bin/sh
export GIT_AUTHOR_DATE="$STAND_IN_NOW" GIT_COMMITTER_DATE="$STAND_IN_NOW"
if [ "$1" = push ]; then
  touch ${gate}/$PPID
  tries=0
  while [ "$(ls ${gate} | wc -l)" -lt ${ids.length} ] && [ $((tries += 1)) -lt 600 ]; do /bin/sleep 0.05; done
fi
exec ${quoted(which.sync("git"))} "$@"
`,
    });
    const codes = await Promise.all(ids.map((id, index) => startIn(clones[index], id)));
    expect(ids.filter((_, index) => codes[index] === 0)).toEqual(["001", "002", "003"]);
    expect(codes.filter(Boolean)).toEqual([1, 1, 1]);
    expect(["001", "002", "003"].map((id) => parsed(id).phase)).toEqual(Array(3).fill("working"));
  });

  test("a push whose reply is lost still counts", async () => {
    place({ "001": entry("001") });
    w.writeOutside({ "bin/git": `#!/bin/sh\n${quoted(which.sync("git"))} "$@" && [ "$1" != push ]\n` });
    expect(await ledger("start", "001")).toBe(0);
  });

  test("a refused push is reported in git's words", async () => {
    place({ "001": entry("001") });
    w.writeOutside({ "origin.git/hooks/pre-receive": "#!/bin/sh\necho protected >&2\nexit 1\n" });
    const { code, stderr } = await execute("sh", [LEDGER, "start", NIGHT, "001"]);
    expect([code, stderr]).toEqual([3, expect.stringContaining("protected")]);
  });

  test("it works in a shallow, single-branch clone with no identity", async () => {
    place({ "001": entry("001") });
    w.publish({ "a.txt": "a" });
    w.git("clone", "--depth", "1", `file://${w.origin}`, "../shallow");
    w.writeOutside({ ".gitconfig": "[user]\nuseConfigOnly = true\n" });
    expect(await startIn(join(w.root, "shallow"), "001")).toBe(0);
  });
});

test("the skills hook loads each skill of the pinned pack in a cloud run, and does nothing elsewhere", async () => {
  w.publish({ "skills/remote/afk-worker/SKILL.md": "", "skills/code/tdd/SKILL.md": "", "skills/code/notes/a.md": "" });
  w.git("config", "--global", `url.file://${w.origin}.insteadOf`, "https://github.com/ZunoSmartLabs/zsl-superpowers");
  expect((await execute("sh", [HOOK])).code).toBe(0);
  expect(readdirSync(w.root)).not.toContain(".claude");
  const env = { CLAUDE_CODE_REMOTE: "true", GIT_ALLOW_PROTOCOL: "file" };
  w.git("push", "origin", "HEAD:refs/tags/v1");
  w.publish({ "skills/code/later/SKILL.md": "" });
  w.writeOutside({ "crlf.sh": readFileSync(HOOK, "utf8").replaceAll("\n", "\r\n") });
  for (const script of [HOOK, "../crlf.sh"]) {
    const { stdout } = await execute("sh", [script], { env: { ...env, ZSL_SUPERPOWERS_REF: "v1" } });
    expect(JSON.parse(stdout).hookSpecificOutput).toEqual({ hookEventName: "SessionStart", reloadSkills: true });
  }
  expect(readdirSync(join(w.root, ".claude/skills"))).toEqual(["afk-worker", "tdd"]);
  expect(readdirSync(join(w.root, ".claude/skills/tdd"))).toEqual(["SKILL.md"]);
  await execute("sh", [HOOK], { env });
  expect(readdirSync(join(w.root, ".claude/skills"))).toContain("later");
});
