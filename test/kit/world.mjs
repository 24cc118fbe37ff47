// A throwaway repo with its own origin, HOME, PATH, clock, `claude` and GitHub. Nothing in it leaves the machine.
//
//   await withWorld({ tracker: "github", prds: 3 }, async (w) => {
//     await w.book(w.ids);
//     await w.assertBooked(w.ids);
//   });
import assert from "node:assert/strict";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { rename } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import which from "which";
import { CLAUDE_SCRIPT } from "./claude.mjs";
import { ClaudeHost } from "./claude-host.mjs";
import { configFiles, EVENING, NIGHT, REPO, ZONE } from "./fixtures.mjs";
import { committing, gitInTurn, quoted } from "./git.mjs";
import { GitHub, TOKEN } from "./github.mjs";
import { tipOf } from "./github-origin.mjs";
import { inPipes, inTerminal } from "./launch.mjs";
import { iso, Service } from "./service.mjs";
import { TRACKERS } from "./trackers.mjs";
import { workersOf } from "./workers.mjs";

export const TRACKER_KINDS = Object.keys(TRACKERS);

const ORIGIN_URL = `git@github.com:${REPO}.git`;
const SAVED = "stand-ins.json";
const HOUR = 3_600_000;

/** A null text deletes the file, and a script is made executable. */
export function writeFiles(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    if (text === null) rmSync(path, { recursive: true, force: true });
    else writeFileSync(path, text, { mode: text.slice(0, 2) === "#!" ? 0o755 : 0o644 });
  }
}

/** The programs that come first on the world's PATH. */
const programs = (origin) => ({
  "bin/claude": CLAUDE_SCRIPT,
  "bin/gh": "#!/bin/sh\necho 'gh is not signed in' >&2\nexit 1\n",
  "bin/node": `#!/bin/sh\nexec ${quoted(process.execPath)} "$@"\n`,
  // Whatever the host, it serves the bare repo next door.
  "bin/ssh": `#!/bin/sh
case "$*" in
  *git-upload-pack*) exec git upload-pack ${quoted(origin)} ;;
  *git-receive-pack*) exec git receive-pack ${quoted(origin)} ;;
  *) echo "hostname github.com" ;;
esac
`,
});

/** Settings that spare git the work that a throwaway repo has no use for. */
export const QUICK_GIT = `[ssh]
variant = simple
[gc]
auto = 0
[receive]
autogc = false
[core]
fsync = none
[maintenance]
auto = false
[pack]
threads = 1
`;

const GIT_CONFIG = `[user]\nname = Developer\nemail = developer@example.com\n${QUICK_GIT}`;

const CHANGE = "Change the shop";

export class World {
  /** The ids of the PRDs that were added, as this tracker spells them. */
  ids = [];
  #tracker;
  #running = new Set();
  #ledger = {};

  /** Starts the stand-ins for the world in `root`. `now` is an ISO time, and may be set later. */
  static async open({ root, tracker = "markdown", branch = "main", now = EVENING, timezone = ZONE }) {
    const w = Object.assign(new this(), { root, tracker, branch, now, timezone });
    w.repo = join(root, "shop");
    w.origin = join(root, "origin.git");
    w.service = new Service({ now: () => w.now });
    w.claude = await new ClaudeHost(w.service).start();
    w.github = await new GitHub({ repo: REPO, now: () => w.now, origin: w.origin, branch }).start();
    w.worker = workersOf(w);
    w.#tracker = TRACKERS[tracker](w);
    w.env = {
      HOME: root,
      TMPDIR: join(root, "tmp"),
      PATH: `${join(root, "bin")}:${join(root, "real")}:/usr/bin:/bin`,
      TZ: timezone,
      GIT_CONFIG_NOSYSTEM: "1",
      GITHUB_API_URL: w.github.url,
      GH_TOKEN: TOKEN,
      STAND_IN_CLAUDE: w.claude.url,
      STAND_IN_BUNDLE: process.env.STAND_IN_BUNDLE ?? "",
    };
    return w;
  }

  /** A new world. `prds` is a count or a list as prdSpec takes them; `files` add to or replace the repo's. */
  static async create({ prds = 0, files = {}, prefix = "afk-test-", ...options } = {}) {
    // biome-ignore lint/complexity/noThisInStatic: a subclass makes worlds of its own kind
    const w = await this.open({ root: realpathSync(mkdtempSync(join(tmpdir(), prefix))), ...options });
    writeFiles(w.root, { ".gitconfig": GIT_CONFIG, ...programs(w.origin) });
    for (const folder of [w.repo, w.env.TMPDIR, join(w.root, "real")]) mkdirSync(folder);
    // Not in bin/, where a test that writes its own git would write through the link.
    symlinkSync(which.sync("git"), join(w.root, "real/git"));
    w.#inTurn([
      ["init", "--bare", "--template=", "-b", w.branch, w.origin],
      ["init", "-b", w.branch],
      ["remote", "add", "origin", ORIGIN_URL],
    ]);
    w.publish({ ...configFiles(w.tracker), ...w.#add(prds), ...files }, "Start the shop");
    return w;
  }

  /** Opens the world that was saved in `root`, or in the folder of which `root` is a copy. */
  static async restore(root) {
    const { tracker, now, ids, routines, labels, issues } = JSON.parse(readFileSync(join(root, SAVED), "utf8"));
    // biome-ignore lint/complexity/noThisInStatic: a subclass makes worlds of its own kind
    const w = Object.assign(await this.open({ root, tracker, now }), { ids });
    Object.assign(w.service, { routines, created: routines.length });
    Object.assign(w.github, { labels, issues: new Map(issues) });
    w.writeOutside({ "bin/ssh": programs(w.origin)["bin/ssh"] });
    return w;
  }

  /** Writes what the stand-ins hold in memory beside the repo. */
  save() {
    const { tracker, now, ids, service, github } = this;
    const standIns = { routines: service.routines, labels: github.labels, issues: [...github.issues] };
    this.writeOutside({ [SAVED]: JSON.stringify({ tracker, now, ids, ...standIns }) });
  }

  stop() {
    for (const { pid } of this.#running) process.kill(pid, "SIGKILL");
    this.github.stop();
    this.claude.stop();
  }

  close() {
    this.stop();
    rmSync(this.root, { recursive: true, force: true, maxRetries: 10 });
  }

  advance(hours) {
    this.now = iso(Date.parse(this.now) + hours * HOUR);
  }

  environment(more) {
    const now = more?.STAND_IN_NOW ?? this.now;
    return { ...this.env, GIT_AUTHOR_DATE: now, GIT_COMMITTER_DATE: now, STAND_IN_NOW: now, ...more };
  }

  // Files and git.

  read = (path) => readFileSync(join(this.repo, path), "utf8");
  has = (path) => existsSync(join(this.repo, path));
  write = (files) => writeFiles(this.repo, files);
  /** Beside the repo, as in "origin.git/hooks/pre-receive" or "bin/gh". */
  writeOutside = (files) => writeFiles(this.root, files);

  git = (...args) => this.#inTurn([args]).trimEnd();
  originGit = (...args) => this.git("--git-dir", this.origin, ...args);

  #inTurn(commands, cwd = this.repo) {
    return gitInTurn(commands, { cwd, env: this.environment() });
  }

  /** Commits these files and every other change. */
  commit(files = {}, message = CHANGE) {
    this.write(files);
    this.#inTurn(committing(message));
  }

  publish(files = {}, message = CHANGE) {
    this.write(files);
    this.#inTurn([...committing(message), ["push", "-u", "origin", this.branch]]);
  }

  /** Another clone, to pass as `cwd`. With an `email` it is a teammate's. */
  clone(name, { email } = {}) {
    const folder = join(this.root, name);
    this.git("clone", ...(email ? ["-c", `user.email=${email}`] : []), ORIGIN_URL, folder);
    return folder;
  }

  /** Pushes one commit to a branch of origin from another machine. `change` gets { git, write }. */
  elsewhere(branch, message, change) {
    const folder = mkdtempSync(join(this.root, "elsewhere-"));
    const git = (...args) => this.git("-C", folder, ...args);
    git("init", "--template=", "-b", branch);
    // It reads origin's objects in place, which spares it a fetch.
    writeFiles(folder, { ".git/objects/info/alternates": join(this.origin, "objects") });
    const tip = tipOf(this, branch);
    if (tip) git("reset", "--hard", tip);
    change({ git, write: (files) => writeFiles(folder, files) });
    this.#inTurn([...committing(message), ["push", this.origin, branch]], folder);
    rmSync(folder, { recursive: true });
  }

  /** The lines of `git status`, but for afk's own files. */
  dirt() {
    const lines = this.git("status", "--porcelain", "-uall").split("\n");
    return lines.filter((line) => line !== "" && !/\.afk\.(yaml|json)$/.test(line));
  }

  // The tracker. `slice` is a position from 1, and without it the parent is meant.

  id = (number) => this.#tracker.id(number);
  sliceId = (id, slice) => this.#tracker.sliceId(id, slice);
  state = (id, slice) => this.#tracker.state(id, slice);
  claimed = (id) => this.state(id) === "scheduled";
  /** All of its comments, as one text. */
  comments = (id, slice) => this.#tracker.comments(id, slice);
  /** Sets the parent's state as a person would. */
  setState = (id, state) => this.#tracker.setState(id, state);
  closePrd = (id) => this.#tracker.close(id);

  #add(prds) {
    const given = typeof prds === "number" ? Array(prds).fill({}) : prds;
    const specs = given.map((spec, index) => ({ number: this.ids.length + index + 1, ...spec }));
    this.ids = [...this.ids, ...specs.map(({ number }) => this.id(number))];
    return this.#tracker.add(specs);
  }

  /** Adds and publishes PRDs, and returns their ids. */
  addPrds(prds) {
    const known = this.ids.length;
    const files = this.#add(prds);
    if (Object.keys(files).length > 0) this.publish(files, "Plan more work");
    return this.ids.slice(known);
  }

  // The ledger, as origin has it.

  #ledgerFiles() {
    return tipOf(this, "afk-runs") ? this.originGit("ls-tree", "-r", "--name-only", "afk-runs").split("\n") : [];
  }

  /** The entry's text, or undefined. */
  entry(id, night = NIGHT) {
    const tip = tipOf(this, "afk-runs");
    const name = `${tip}:.afk-runs/${night}/${id}.md`;
    // A test that waits for a run asks many times, so git is started only once the ledger has changed.
    if (tip && !(name in this.#ledger)) this.#ledger[name] = this.#textOf(name);
    return this.#ledger[name];
  }

  #textOf(name) {
    try {
      return this.#inTurn([["--git-dir", this.origin, "show", name]]);
    } catch {
      return undefined;
    }
  }

  /** The manifest, as { id, slot, trigger }. */
  rows(night = NIGHT) {
    const rows = this.entry("_scheduled", night)?.match(/.+/g) ?? [];
    return rows.map((row) => row.split(" · ")).map(([id, , slot, trigger]) => ({ id, slot, trigger }));
  }

  nightsOf(id) {
    return this.#ledgerFiles().flatMap((path) => (path.endsWith(`/${id}.md`) ? path.split("/")[1] : []));
  }

  /** Paths are as in "2027-01-14/001.md". */
  writeLedger(files) {
    const placed = Object.entries(files).map(([path, text]) => [`.afk-runs/${path}`, text]);
    this.elsewhere("afk-runs", "Report a run", ({ write }) => write(Object.fromEntries(placed)));
  }

  // Running afk. A last argument may be options: { cwd, env }.

  #invocation(given) {
    const options = typeof given.at(-1) === "object" ? given.at(-1) : {};
    const args = given.filter((arg) => arg !== options).map(String);
    return [args, { cwd: this.repo, ...options, env: this.environment(options.env) }];
  }

  /** With no terminal. Resolves to { code, signal, stdout, stderr, text }. */
  run(...args) {
    const afk = inPipes(...this.#invocation(args));
    this.#running.add(afk);
    return afk.done.finally(() => this.#running.delete(afk));
  }

  /** In a pseudo-terminal, with the further options { answers, columns }. Resolves to { code, text, raw }. */
  terminal = (...args) => inTerminal(...this.#invocation(args));

  async #expect(code, args) {
    const result = await this.run(...args);
    assert.equal(result.code, code, `afk ${args[0]} ended with ${result.code ?? result.signal}:\n${result.text}`);
    assert.doesNotMatch(result.stderr, /^ +at .+:\d+/m, "afk printed a stack trace");
    return result;
  }

  ok = (...args) => this.#expect(0, args);
  fails = (...args) => this.#expect(1, args);
  json = async (command, ...args) => JSON.parse((await this.ok(command, "--json", ...args)).stdout);

  /** Signals each afk that `run` has going. SIGINT goes to its children too, as Ctrl-C does. */
  async kill(signal = "SIGKILL") {
    for (const { pid, done } of this.#running) {
      process.kill(signal === "SIGINT" ? -pid : pid, signal);
      if (signal === "SIGKILL") await done;
    }
  }

  /** Signals afk during a call to the service, chosen as Service.fail does. The call takes effect if `applied`. */
  killAt({ signal, ...fault }) {
    this.service.fail({ drop: true, ...fault, during: () => this.kill(signal) });
  }

  /** Writes the selection file. Other settings go in as they are, such as { claims: "ledger" }. */
  select(prds, { cwd = this.repo, ...settings } = {}) {
    const fields = Object.entries({ night: NIGHT, timezone: this.timezone, ...settings, prds });
    writeFiles(cwd, {
      "tonight.afk.yaml": fields.map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`).join(""),
    });
  }

  book(prds, { cwd = this.repo, ...settings } = {}) {
    this.select(prds, { cwd, ...settings });
    return this.ok("apply", "--auto-approve", { cwd });
  }

  // What came of it.

  /** This repo's armed routines in slot order, as { id, slot, trigger }. */
  armed = () => this.service.armed();

  /** Equal before and after a command that changes nothing. */
  snapshot() {
    return structuredClone({
      git: this.#inTurn([
        ["rev-parse", "HEAD"],
        ["status", "--porcelain", "-uall"],
        ["diff", "HEAD"],
        ["--git-dir", this.origin, "for-each-ref"],
      ]),
      routines: this.service.routines,
      issues: [...this.github.issues.values()],
    });
  }

  /** Each armed routine has its ledger entry, a PRD to itself, and two hours to the next. */
  assertSafe(night = NIGHT) {
    this.armed().forEach(({ id, slot, trigger }, index, armed) => {
      const entry = this.entry(id, night) ?? "";
      const isBooked = [`trigger: ${trigger}`, `slot: ${slot}`, "claim: scheduled"].every((part) =>
        entry.includes(part),
      );
      assert.ok(isBooked, `${trigger} is armed for ${slot}, but the entry of ${id} is:\n${entry}`);
      assert.equal(
        armed.findLastIndex((other) => other.id === id),
        index,
        `${id} is armed twice`,
      );
      assert.ok(
        !(Date.parse(slot) - Date.parse(armed[index - 1]?.slot) < 2 * HOUR),
        `${id} is too close to the one before`,
      );
    });
  }

  /** These PRDs alone are booked, in this order, and a further plan has no changes. */
  async assertBooked(ids, night = NIGHT) {
    this.assertSafe(night);
    assert.deepEqual(
      this.armed().map(({ id }) => id),
      ids,
    );
    assert.deepEqual(this.rows(night), this.armed());
    assert.deepEqual(ids.filter(this.claimed), ids);
    assert.deepEqual(this.dirt(), []);
    await this.ok("plan", "--detailed-exitcode");
  }

  /** Nothing is left of the PRD's booking. */
  assertReleased(id, night = NIGHT) {
    assert.ok(!this.claimed(id), `${id} keeps its claim`);
    assert.ok(!this.entry(id, night)?.includes("\nclaim: scheduled"), `${id} keeps its entry`);
    assert.ok(![...this.rows(night), ...this.armed()].some((each) => each.id === id), `${id} keeps its row or routine`);
  }
}

/** A world with so many PRDs, all of them booked. It is built once for all test files, and each test gets a copy. */
async function bookedWorld({ booked: prds, tracker = "markdown" }) {
  const built = `${process.env.STAND_IN_BUNDLE}.${tracker}.${prds}`;
  if (!existsSync(built))
    await withWorld({ prds, tracker }, async (w) => {
      await w.book(w.ids);
      w.save();
      const mine = `${built}.${process.pid}`;
      cpSync(w.root, mine, { recursive: true });
      // It fails where another test file has just built the same.
      await rename(mine, built).catch(() => {});
    });
  const root = realpathSync(mkdtempSync(join(tmpdir(), "afk-test-")));
  cpSync(built, root, { recursive: true });
  return World.restore(root);
}

/** `options` are World.create's, or else `{ booked, tracker }`. */
export async function withWorld(options, use) {
  const w = await (options.booked ? bookedWorld(options) : World.create(options));
  try {
    return await use(w);
  } finally {
    w.close();
  }
}
