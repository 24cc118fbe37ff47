import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { inOneLine, lineNoted, NOTE_FILE, traced } from "../../../src/run/check/lines.ts";

test.each([
  ["echo a\n# it's off\n(cd / && exit 3)\necho b", "(cd / && exit 3)"],
  ["echo a \\\n  b\ntrue &&\n  exit \\\n 3", "true && exit 3"],
  ["for n in 1 2\ndo\n  if [ $n = 2 ]; then\n    exit 3\n  fi\ndone", "exit 3"],
  ["f() {\n  echo in\n}\nf | \ncat\nexit 3", "exit 3"],
  ["cat <<END\ntext\nEND\nexit 3", undefined],
  ["echo 'a\nb'\nexit 3", undefined],
  ["set +e\nsh -c 'exit 3'\nexit $?", undefined],
])("%j does the same when it is traced, and fails at %j", (script, line) => {
  const folder = mkdtempSync(join(tmpdir(), "afk-lines-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const [command, file] = [`set -e\n${script}`, join(folder, NOTE_FILE)];
  const run = (text) => {
    const { status, stdout, stderr } = spawnSync("/bin/sh", ["-c", text], {
      encoding: "utf8",
      env: { ...process.env, TMPDIR: folder },
    });
    return { status, stdout, stderr };
  };
  expect(run(traced(command))).toEqual({ ...run(command), status: 3 });
  expect(lineNoted(command, existsSync(file) ? readFileSync(file, "utf8") : undefined)).toBe(line);
});

test.each([
  ["false && true\ntrue", 1],
  ["sh -c 'exit 3' && true # lint\ntrue", 3],
  ["false &&\n  true\ntrue", 1],
  ["! true\ntrue", 1],
  ["true && true\n! false\nfalse && true || true\ntrue", 0],
  ["[ -f none ] && . ./none\ngrep -q x /dev/null && exit 1\ntrue", 0],
  ["if false && true\nthen\n  exit 1\nfi", 0],
  ["set +e\nfalse && true\ntrue", 0],
])("%j ends with %i, since the first line that fails stops it", (script, status) => {
  const env = { ...process.env, TMPDIR: "/dev/null" };
  expect(spawnSync("/bin/sh", ["-c", traced(`set -e\n${script}`)], { env }).status).toBe(status);
});

test("a note that names no line is ignored", () => {
  for (const noted of ["9\n", "-1\n", "secret"]) expect(lineNoted("a\nb", noted)).toBeUndefined();
});

test("a line that goes on after its comment is named whole", () => {
  expect(lineNoted("lint && # first\ntest\nbuild", "0\n")).toBe("lint && test");
});

test("in one line, the commands stay apart", () => {
  expect(inOneLine("set -e\nnpm run lint\n\n# slow\nnpm test \\\n  --bail")).toBe("npm run lint && npm test --bail");
});

test.each([
  ["false\necho ran", "false && echo ran"],
  ["true # it's quick; really\necho ran && # then\necho too", "true && echo ran && echo too"],
  ["echo 'a # b' \"c # d\" e#f # g\necho ran", "echo 'a # b' \"c # d\" e#f && echo ran"],
  ["false\ntrue || true\necho ran", "set -e; false; true || true; echo ran"],
  ["[ -f none ] && echo found\necho ran", "set -e; [ -f none ] && echo found; echo ran"],
  ["if true; then\n  false\nfi\necho ran", "set -e; if true; then false; fi; echo ran"],
  ["false && true\necho ran || true", "set -e; false && true; (exit $?); echo ran || true"],
  ["! true # never\necho ran; true && true", "set -e; ! true; (exit $?); echo ran; true && true"],
  ["set +e\nfalse\necho ran", "set -e; set +e; false; echo ran"],
  ["true &\necho ran", "set -e; true & echo ran"],
])("%j is shown as a line that ends the same way", (script, line) => {
  const endOf = (command) => {
    const env = { ...process.env, TMPDIR: "/dev/null" };
    const { status, stdout } = spawnSync("sh", ["-c", command], { encoding: "utf8", env });
    return [status, stdout];
  };
  expect(inOneLine(`set -e\n${script}`)).toBe(line);
  expect(endOf(line)).toEqual(endOf(traced(`set -e\n${script}`)));
});

test("a script that no one line can stand for is shown with its line ends", () => {
  expect(inOneLine("set -e\ncat <<END\n# text\nEND")).toBe("set -e ⏎ cat <<END ⏎ # text ⏎ END");
});
