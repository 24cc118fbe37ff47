import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import which from "which";
import { version } from "../../package.json";
import { isFlag, spelling, takesValue } from "../../src/cli/command.ts";
import { complete } from "../../src/cli/complete.ts";
import { parse } from "../../src/cli/parse.ts";
import { COMMANDS } from "../../src/cli/table.ts";
import { quoted } from "../kit/git.mjs";
import { afkBin } from "../kit/launch.mjs";
import { World } from "../kit/world.mjs";

const helpOf = (...args) => parse([...args, "--help"]).text;

function optionsOf(line) {
  const args = Array.isArray(line) ? line : line.split(" ");
  const command = COMMANDS.find(({ name }) => args.includes(name) && args[args.indexOf(name) - 1] !== "--file");
  const { run } = command;
  command.run = (options) => options;
  try {
    return parse(args).run();
  } finally {
    command.run = run;
  }
}

function refusalOf(args) {
  try {
    parse(args);
  } catch ({ diagnostics: [{ summary, detail }] }) {
    return `${summary} ${detail}`;
  }
  return "accepted";
}

describe("help", () => {
  const manual = readFileSync("docs/reference/commands.md", "utf8");

  test("lists every command, and is what afk alone prints", () => {
    for (const { name } of COMMANDS) expect(helpOf()).toContain(`afk ${name}`);
    expect(parse([]).text).toBe(helpOf());
    expect(parse(["help", "plan"]).text).toBe(helpOf("plan"));
  });

  test("puts a command's own options first, and gives the version for each usual flag", () => {
    expect(helpOf("plan")).toMatch(/Options:\n +--file.*--help/s);
    for (const args of [["-v"], ["-V"], ["plan", "--version"]]) expect(parse(args).text).toBe(version);
  });

  test("leads with the commands of an ordinary day, and fits 80 columns", () => {
    expect(helpOf()).toMatch(/Every day:\n {2}afk init .*\n {2}afk plan .*\n {2}afk apply .*\n {2}afk status /);
    for (const line of helpOf().split("\n")) expect(line.length).toBeLessThanOrEqual(80);
  });

  test.each(COMMANDS)("of $name has examples and fits 80 columns", ({ name, examples }) => {
    const help = helpOf(name);
    expect(examples.length).toBeGreaterThan(0);
    for (const example of examples) expect(help).toContain(example);
    for (const line of help.split("\n")) expect(line.length).toBeLessThanOrEqual(80);
  });

  test("shows which options take a value", () => {
    expect(helpOf("plan")).toMatch(/^ {6}--file <path> +The selection file.*^ {6}--diff +Show/ms);
    for (const { name, parameters } of COMMANDS)
      for (const [key, parameter] of Object.entries(parameters))
        expect(helpOf(name).includes(`--${spelling(key)} <`), `${name} ${key}`).toBe(takesValue(parameter));
  });

  test("every example parses", () => {
    for (const example of COMMANDS.flatMap(({ examples }) => examples)) {
      const args = example
        .split("afk ")[1]
        .split(/ [>#|]/)[0]
        .match(/"[^"]*"|'[^']*'|\S+/g);
      expect(parse(args), example).toHaveProperty("run");
    }
  });

  test.each(COMMANDS)("the manual has $name and its options", ({ name, parameters }) => {
    const shared = manual.split(/^## /m)[1];
    const own = manual.match(new RegExp(`^\\| \\[\`${name}\\b.*`, "m"))?.[0];
    expect(own).toBeDefined();
    for (const [key, parameter] of Object.entries(parameters)) {
      if (isFlag(parameter) && !parameter.hidden) expect(shared + own).toContain(`\`--${spelling(key)}`);
    }
  });
});

describe("arguments", () => {
  test.each([
    ["init 023 1e3 0x10 --all", { prds: ["023", "1e3", "0x10"], all: true, force: false, night: undefined }],
    ["destroy", { prds: [], autoApprove: false }],
    ["destroy -y 007", { prds: ["007"], autoApprove: true }],
    ["import 010 trig_1", { prd: "010", routine: "trig_1" }],
    ["apply", { savedPlan: undefined }],
    ["apply 1.50 --auto-approve=false", { savedPlan: "1.50", autoApprove: false }],
    ["plan --file a --file=007 --detailed-exitcode", { file: "007", detailedExitcode: true }],
    ["setup --worker afk-worker --worker builtin", { worker: "builtin" }],
    ["answer 023 please help", { prd: "023", text: ["please", "help"] }],
    ["run 023 --note help", { prd: "023", note: "help" }],
    [["answer", "023", "--help should list it"], { text: ["--help should list it"] }],
    [["run", "023", "--note", "-h is taken"], { note: "-h is taken" }],
    ["--json queue", { json: true }],
    ["--file status --offline plan", { file: "status", offline: true }],
    ["--night friday -y init 7", { night: "friday", prds: ["7"] }],
    [["init", "- a list item", "-5"], { prds: ["- a list item", "-5"] }],
  ])("%s", (line, options) => expect(optionsOf(line)).toMatchObject(options));

  test.each([
    [["aply"], /Did you mean afk apply\?/],
    [["rec"], /Did you mean afk reconcile\?/],
    [["cancel"], /Did you mean afk destroy\?/],
    [["frobnicate"], /Unknown command "frobnicate" undefined/],
    [["apply", "--auto-aprove"], /Did you mean --auto-approve\?/],
    [["apply", "-auto-approve"], /Did you mean --auto-approve\?/],
    [["apply", "--offline"], /no option --offline/],
    [["apply", "--auto-approve=yes"], /takes no value/],
    [["plan", "--file"], /--file has no value/],
    [["run", "--note"], /--note has no value/],
    [["run", "--unlock", "--wait"], /--unlock has no value/],
    [["plan", "--file="], /has no value/],
    [["plan", "extra"], /extra/],
    [["release"], /needs <prd>/],
    [["import", "1"], /needs <prd> <routine>/],
    [["setup", "--worker", "other"], /builtin/],
    [["completion", "fish"], /^Unknown shell "fish" The choices are "bash", "zsh"/],
    [["destroy", ""], /empty/],
    [["destroy", "--", ""], /empty/],
    [["destroy", "-"], /no option -/],
    [["--bogus"], /bogus/],
    [["--json"], /json/],
  ])("%j is refused", (args, message) => expect(refusalOf(args)).toMatch(message));
});

test("completion leaves file names to the shell", () => {
  expect(complete(["afk", "plan", "--file", ""], "bash")).toEqual([]);
  expect(complete(["afk", "apply", ""], "bash")).toEqual([]);
});

describe("the built afk", () => {
  let w: World;
  const shell = (program, ...args) =>
    execFileSync(which.sync(program), args, { cwd: w.repo, env: w.env, encoding: "utf8", stdio: "pipe" });

  beforeAll(async () => {
    const slices = Array(10).fill({ title: "A title that is long enough to fill a pipe soon" });
    w = await World.create({ prds: Array(300).fill({ slices }), files: { "package.json": '{"version":"9.9.9"}' } });
    w.writeOutside({ "bin/afk": `#!/bin/sh\nexec node ${quoted(afkBin())} "$@"\n` });
  });
  afterAll(() => w.close());

  test("gives its own version, not that of the current folder", async () => {
    expect((await w.ok("--version")).stdout).toBe(`${version}\n`);
  });

  test("refuses a mistake on stderr", async () => {
    expect(await w.fails("plna")).toMatchObject({ stdout: "", stderr: expect.stringContaining("afk plan") });
  });

  test("takes a closed pipe for no error", () => {
    expect(shell("bash", "-o", "pipefail", "-c", "{ afk queue --offline | head -c 3; } 2>&1")).toMatch(
      /^(Reading .*\n)?001$/,
    );
  });

  test("gives a slow reader everything", () => {
    expect(JSON.parse(shell("sh", "-c", "afk queue --offline --json | { sleep 1; cat; }")).prds).toHaveLength(300);
  });

  test.runIf(existsSync("/dev/full"))("fails where its output cannot be stored", () => {
    const { status, stderr } = spawnSync("sh", ["-c", "afk --help > /dev/full"], { env: w.env, encoding: "utf8" });
    expect([status, stderr]).toEqual([1, expect.stringContaining("Cannot write the output")]);
  });

  const COMPLETIONS = [
    ["afk rec", "reconcile"],
    ["afk plan --det", "--detailed-exitcode"],
    ["afk release --au", "--auto-approve"],
    ["afk setup --worker bu", "builtin"],
    ["afk completion z", "zsh"],
  ];
  const hasBash4 = spawnSync("bash", ["-c", "type mapfile"]).status === 0;

  test.runIf(hasBash4).each(COMPLETIONS)("completes %s in bash, under another login shell", (line, word) => {
    const script = `export SHELL=/bin/zsh
      eval "$(afk completion bash)"
      COMP_WORDS=(${line}); COMP_CWORD=${line.split(" ").length - 1}
      $(complete -p afk | sed 's/.*-F //')
      echo "\${COMPREPLY[*]}"`;
    expect(shell("bash", "-c", script)).toBe(`${word}\n`);
  });

  test.runIf(which.sync("zsh", { nothrow: true })).each(COMPLETIONS)("completes %s in zsh", async (line, word) => {
    w.writeOutside({ ".zshrc": 'autoload -U compinit; compinit -u\neval "$(afk completion zsh)"\nPS1="ready> "\n' });
    const { spawn } = await import("@lydell/node-pty");
    const zsh = spawn(which.sync("zsh"), ["-d", "-i"], { cwd: w.repo, env: { ...w.env, TERM: "xterm" } });
    let screen = "";
    zsh.onData((text) => {
      screen += text;
    });
    try {
      await expect.poll(() => screen, { timeout: 30_000 }).toContain("ready> ");
      // Completes the line, then has the shell echo it.
      zsh.write(`${line}\t\u0001echo got \r`);
      await expect.poll(() => screen, { timeout: 30_000 }).toContain(`got ${line.replace(/\S+$/, word)}\r\n`);
    } finally {
      zsh.kill("SIGKILL");
    }
  });
});

test("whatever follows -- is text", () => {
  expect(optionsOf("destroy --json -- 023")).toMatchObject({ prds: ["023"], json: true });
  expect(optionsOf("run 023 --note -- --force")).toMatchObject({ prd: "023", note: "--force" });
  expect(optionsOf("init -- --all help")).toMatchObject({ prds: ["--all", "help"], all: false });
});
