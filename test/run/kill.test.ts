import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import which from "which";
import { BRANCH, stage } from "./stage.mjs";

const QUICK_START = resolve("test/kit/quick-start.cjs");

/** `die NAME` kills the run the first time that it is reached under this name. */
const DIE = `die() { [ -e "$HOME/died/$1" ] || { : >"$HOME/died/$1"; read pid <"$HOME/pid"; kill -KILL $pid; exit 1; }; }`;

/** Each effect is known by its command and the tree that it is about, which stay the same when it is repeated. */
const GIT = `#!/bin/sh
${DIE}
git='${which.sync("git")}'
for last; do :; done
case $1 in
  clone | checkout | merge) effect=$1 ;;
  commit-tree | merge-tree | reset | push) effect=$1-$("$git" rev-parse "\${last%%:*}^{tree}") ;;
  *) exec "$git" "$@" ;;
esac
case $effect in *"$ONLY"*) ;; *) exec "$git" "$@" ;; esac
die "before-$effect"
"$git" "$@"; code=$?
die "after-$effect"
exit $code
`;

/** killable.mjs as one script, which quick-start.cjs runs. */
let bundle = "";
beforeAll(async () => {
  const folder = mkdtempSync(join(tmpdir(), "afk-killable-"));
  bundle = join(folder, "run.js");
  await build({
    ...{ entryPoints: ["test/run/killable.mjs"], outfile: bundle, bundle: true, format: "cjs", platform: "node" },
    // These runs have no sandbox.
    external: ["./runtime.ts"],
    ...{ loader: { ".md": "text" }, mainFields: ["module", "main"], minify: true },
    define: { __filename: JSON.stringify(bundle), "import.meta.url": JSON.stringify(pathToFileURL(bundle)) },
    banner: { js: '(function (require) { "use strict";' },
    footer: { js: "})" },
  });
  return () => rmSync(folder, { recursive: true });
});

async function killable(s) {
  await s.github.start();
  onTestFinished(() => s.github.stop());
  s.home.write({ "bin/git": GIT, "died/.keep": "", "die.sh": DIE });

  /** Resolves to the run's end, or to undefined where it was killed. */
  return async (connection, only = "") => {
    const env = { ...process.env, PATH: `${join(s.home.root, "bin")}:${process.env.PATH}`, ONLY: only };
    const child = spawn(process.execPath, ["--require", QUICK_START, bundle, JSON.stringify(connection)], {
      env: { ...env, STAND_IN_BUNDLE: bundle },
      stdio: ["ignore", "pipe", "inherit"],
    });
    s.github.onRequest = (request, when) => {
      const name = `died/${when}-${request.replace(/\W+/g, "-")}`;
      if ((only && only !== "requests") || request.startsWith("GET") || s.has(name)) return;
      s.home.write({ [name]: "" });
      child.kill("SIGKILL");
      if (when === "before") s.github.fail(new RegExp(request), { status: 503 });
    };
    const [output, [code]] = await Promise.all([child.stdout.toArray(), once(child, "close")]);
    return code === null ? undefined : JSON.parse(output.join(""));
  };
}

async function untilItEnds(start, connection) {
  for (let starts = 0; starts < 60; starts++) {
    const end = await start(connection);
    if (end) return end;
  }
  throw new Error("The run never ends");
}

const deaths = (s) => readdirSync(join(s.home.root, "died"));

// It comes first because quick-start.cjs keeps the compiled code of a run that ends, and the others then start sooner.
test("a run that nothing kills ends at its first start", async () => {
  const s = stage({ real: ["ledger"] });
  const start = await killable(s);
  const { connection } = await s.book();
  expect([await start(connection, "no effect"), deaths(s)]).toMatchObject([{ complete: true }, [".keep"]]);
});

test("a run that is killed before and after each of its effects comes to the same end", {
  timeout: 400_000,
}, async () => {
  const dying = '. "$HOME/die.sh"; implement; die agent';
  const check = '. "$HOME/die.sh"; die "check-$(ls src | wc -l)"; sh check.sh';
  const s = stage({
    slices: ["None", "01"],
    settings: { check },
    steps: { "02": dying, review: "implement" },
    real: ["ledger"],
  });
  const start = await killable(s);
  const first = await s.book();
  expect(await untilItEnds(start, first.connection)).toMatchObject({ complete: true });

  expect(deaths(s).filter((name) => name.startsWith("after-push"))).toHaveLength(4);
  expect(deaths(s)).toEqual(expect.arrayContaining(["agent", "before-POST-pulls", "after-POST-pulls"]));
  expect([s.subjects(), s.github.pulls.length]).toEqual([["feat: part 1", "feat: part 2"], 1]);
  expect(await first.entry()).toMatchObject({
    outcome: "success",
    closed: ["01", "02"],
    checked: s.origin.git("rev-parse", BRANCH),
  });
  // Once a slice is noted as finished, no kill makes the agent do it again.
  expect(first.log().match(/slice 01: done in/g)).toHaveLength(1);
  expect(first.log().split("slice 01: done in")[1]).not.toContain("slice 01: the agent");

  const pull = await first.ports.pulls.get(s.github.pulls[0].number);
  const second = await s.book({ work: { todo: ["review"], pull, note: "Rename it." } });
  expect(await untilItEnds((connection) => start(connection), second.connection)).toMatchObject({ complete: true });
  expect([s.subjects().length, s.github.pulls.length, s.github.commentsOn(pull.number).length]).toEqual([3, 1, 1]);
  expect(readdirSync(second.ports.folder)).not.toContain("work");
});

test("a run that is killed in and around each step of its judgement comes to the same end", async () => {
  // Each check and each inspection dies once, on each set of files that it meets.
  const files = '$(basename "$(dirname "$PWD")" | tr -d 0-9)-$(cat test/* src/* 2>/dev/null | cksum | tr -d " ")';
  const dies = (name) => `. "$HOME/die.sh"; die "${name}-${files}"`;
  const verdict = `{"criteria":[{"text":"It logs","met":'$([ -f src/001-findings.txt ] && echo true || echo false)'}]}`;
  const steps = {
    "01": "implement; echo 'test -d src' >>test/old.sh",
    inspect: `${dies("inspect")}; echo '${verdict}' >"$AFK_RESULT"`,
    findings: `${dies("findings")}; implement`,
  };
  const s = stage({ files: { "test/old.sh": "true\n" }, steps });
  const start = await killable(s);
  const booking = await s.book({ settings: { inspector: s.agent, check: `${dies("check")}; sh check.sh` } });
  const end = await untilItEnds((connection) => start(connection, "merge-tree"), booking.connection);

  const died = (name) => deaths(s).filter((each) => each.startsWith(name)).length;
  expect([died("check-clean"), died("inspect"), died("findings"), died("before-merge-tree")]).toEqual([5, 2, 1, 2]);
  expect(end).toMatchObject({ complete: true, result: { doubts: [], inspected: true } });
  expect([s.subjects().length, s.github.pulls.length]).toEqual([2, 1]);
  expect(booking.log().match(/inspection: \d of 1 criteria/g)).toHaveLength(2);
});

/** Kills the run while its first slice is committed and not yet pushed. */
async function killedBeforePush() {
  const s = stage({ slices: ["None", "None"] });
  const start = await killable(s);
  const booking = await s.book();
  s.origin.write({ "hooks/pre-receive": `#!/bin/sh\n${DIE}\nif grep -q feature; then die push; fi\n` });
  expect(await start(booking.connection, "no effect")).toBeUndefined();
  return { s, ...booking };
}

test("a dead run that is stopped delivers the slice that it had not pushed", async () => {
  const { s, go } = await killedBeforePush();
  expect((await go({ signal: AbortSignal.abort() })).result).toMatchObject({ cause: "stopped", closed: ["01"] });
  expect([s.subjects(), s.calls()]).toEqual([["feat: part 1"], ["01.1"]]);
});

test("a dead run whose clone is damaged does the unpushed slice again", async () => {
  const { s, go, ports } = await killedBeforePush();
  rmSync(join(ports.folder, "work/1/clone/.git/objects"), { recursive: true });
  expect([(await go()).complete, s.calls()]).toEqual([true, ["01.1", "01.2", "02.1"]]);
});

test("a run that is killed while it waits for CI, and between two replies, posts nothing twice", async () => {
  const replies = [5005000, 5005001].map((id) => ({ id, text: "Done." }));
  const s = stage({
    steps: { review: `implement; echo '${JSON.stringify({ result: "done", replies })}' >"$AFK_RESULT"` },
  });
  s.github.ci = () => {
    const [pull] = s.github.pulls;
    while (pull?.reviewComments.length < 2) s.github.onLine(pull.number, "It overflows.", { by: "cursor[bot]" });
    return ["success"];
  };
  const start = await killable(s);
  const { connection } = await s.book({ wait: true });
  expect(await untilItEnds((each) => start(each, "requests"), connection)).toMatchObject({ complete: true });
  expect(deaths(s).filter((name) => /^after-(QUERY|POST.*replies)/.test(name))).toHaveLength(3);
  const [{ reviewComments, comments }] = s.github.pulls;
  expect([reviewComments.flatMap(({ to }) => to ?? []), comments.length]).toEqual([[5005000, 5005001], 1]);
  expect(s.calls()).toEqual(["01.1", "review.1"]);
});
