// A world whose nights run on the local runner. Setting `w.now` moves the clock of every afk in it, also of those in
// the background. It has no sandbox unless its settings ask for one, so it needs only node and git.
//
//   await withLocalWorld({ prds: 1 }, async (w) => {
//     await w.book(w.ids);
//     w.now = SLOTS[0];
//     assert.equal(await w.outcome(w.ids[0]), "success");
//   });
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { configFiles, NIGHT } from "./fixtures.mjs";
import { quoted } from "./git.mjs";
import { AGENT_SCRIPT, CHECK_SCRIPT, settingsFile } from "./local-files.mjs";
import { World } from "./world.mjs";

const PATIENCE_MS = 60_000;

const programs = (root) => ({
  "bin/claude": null,
  // No test keeps the real machine awake. The file "awake" is there for as long as one would.
  ...Object.fromEntries(
    ["bin/systemd-inhibit", "bin/caffeinate"].map((name) => [
      name,
      `#!/bin/sh\ncase "$*" in *cat) cd ${quoted(root)} && touch awake && cat; rm -f awake ;; esac\n`,
    ]),
  ),
});

/** Each process as [id, its environment]. Where `among` lists ids, others may be left out. */
function environments(among) {
  if (process.platform !== "linux") {
    const lines = execFileSync("ps", ["-axEww", "-o", "pid=,command="], { encoding: "utf8", maxBuffer: 1e8 });
    return lines.split("\n").map((line) => [Number.parseInt(line, 10), line]);
  }
  return (among ?? readdirSync("/proc")).flatMap((name) => {
    try {
      return Number(name) ? [[Number(name), readFileSync(`/proc/${name}/environ`, "latin1")]] : [];
    } catch {
      return [];
    }
  });
}

/** None where the folder is not there yet, or a run has just removed it. */
function entriesIn(folder) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

export class LocalWorld extends World {
  static async open(options) {
    // biome-ignore lint/complexity/noThisInStatic: it must make a LocalWorld
    const w = await super.open(options);
    w.env.STAND_IN_CLOCK = join(w.root, "clock");
    return w;
  }

  /** As World.create. `settings` go into afk.yaml, and `steps` are the agent's, as { "001-01": "pause; implement" }. */
  static async create({ files, settings, steps = {}, tracker = "markdown", ...options } = {}) {
    const cloudFiles = Object.keys(configFiles()).filter((path) => path !== "README.md");
    const repoFiles = {
      ...Object.fromEntries(cloudFiles.map((path) => [path, null])),
      "afk.yaml": settingsFile({ tracker, ...settings }),
      "agent/main.sh": AGENT_SCRIPT,
      "test.sh": CHECK_SCRIPT,
      ...Object.fromEntries(Object.entries(steps).map(([task, step]) => [`agent/${task}.sh`, `${step}\n`])),
      ...files,
    };
    // biome-ignore lint/complexity/noThisInStatic: it must make a LocalWorld
    const w = await super.create({ ...options, tracker, files: repoFiles });
    w.writeOutside(programs(w.root));
    return w;
  }

  get now() {
    return this.shownTime;
  }

  set now(time) {
    this.shownTime = time;
    writeFileSync(join(this.root, "next"), JSON.stringify({ time, offset: Date.parse(time) - Date.now() }));
    renameSync(join(this.root, "next"), join(this.root, "clock"));
  }

  /** Publishes a new afk.yaml. */
  configure(settings) {
    this.publish({ "afk.yaml": settingsFile({ tracker: this.tracker, ...settings }) }, "Change the settings");
  }

  /** Publishes what the agent does for one slice. `slice` is a position from 1, or a follow-up's code. */
  script(id, slice, step) {
    const task = typeof slice === "number" ? this.sliceId(id, slice) : slice;
    this.publish({ [`agent/${id}-${task}.sh`]: `${step}\n` }, "Script the agent");
  }

  // Processes.

  /**
   * The ids of all that this world has started, known by their HOME. A shell that merely visits it has another, and so
   * has an afk that `run` gave to a process on standby.
   */
  processes(among) {
    const isOurs = (text) => ` ${text.replaceAll("\0", " ")} `.includes(` HOME=${this.root} `);
    return environments(among).flatMap(([pid, text]) => (pid !== process.pid && isOurs(text) ? pid : []));
  }

  /** Ends them all with no warning, as a power cut does. */
  killAll() {
    for (let pids = this.processes(); pids.length > 0; pids = this.processes()) {
      for (const pid of pids) {
        try {
          process.kill(pid, "SIGKILL");
        } catch {
          // It ended with its parent.
        }
      }
    }
  }

  stop() {
    super.stop();
    this.killAll();
  }

  async until(what, holds) {
    const start = performance.now();
    while (!(await holds())) {
      if (performance.now() - start > PATIENCE_MS) assert.fail(`Waited in vain until ${what}.\n${this.workLog()}`);
      await sleep(150);
    }
  }

  /** Waits until `afk work` and all that it started have ended. */
  idle() {
    let living = [];
    return this.until("nothing runs", () => {
      // To look at every process of the machine can wait until those that were seen have ended.
      living = this.processes(living);
      if (living.length === 0) living = this.processes();
      return living.length === 0;
    });
  }

  // afk's own files on the machine.

  statePath(...inside) {
    return join(this.root, ".local/state/afk", ...inside);
  }

  /** The full paths of the files under the state folder that match. */
  stateFiles(pattern, folder = "") {
    return entriesIn(this.statePath(folder)).flatMap((entry) => {
      const path = join(folder, entry.name);
      const within = entry.isDirectory() && entry.name !== ".git" ? this.stateFiles(pattern, path) : [];
      return pattern.test(path) ? [this.statePath(path), ...within] : within;
    });
  }

  /** What the background `afk work` has printed. */
  workLog() {
    return this.stateFiles(/\.log$/, "work")
      .map((path) => readFileSync(path, "utf8"))
      .join("");
  }

  /** The stored bookings, in slot order. */
  bookings() {
    const all = this.stateFiles(/\.json$/, "bookings").map((path) => JSON.parse(readFileSync(path, "utf8")));
    return all.sort((a, b) => a.request.slot.localeCompare(b.request.slot));
  }

  isKeptAwake() {
    return existsSync(join(this.root, "awake"));
  }

  /** Waits until the agent has reached a `pause`. */
  agentPaused() {
    return this.until("the agent pauses", () => this.stateFiles(/\/PAUSED$/).length > 0);
  }

  resumeAgent() {
    for (const path of this.stateFiles(/\/PAUSED$/)) rmSync(path, { force: true });
  }

  // What a run leaves on origin.

  /** The value of one line of the PRD's ledger entry. */
  field(id, key, night = NIGHT) {
    const line = (this.entry(id, night) ?? "").split("\n").find((each) => each.startsWith(`${key}: `));
    return line?.slice(key.length + 2);
  }

  /** Waits until the ledger tells how the run went: its outcome, or "missed". */
  async outcome(id, night = NIGHT) {
    const isOver = () => /^(missed: .|outcome: (?!pending$))/m.test(this.entry(id, night) ?? "");
    await this.until(`the run of ${id} is over`, isOver);
    return this.field(id, "missed", night) ? "missed" : this.field(id, "outcome", night);
  }

  /** The run's branch, or undefined. */
  branchOf(id) {
    const branches = this.originGit("for-each-ref", "--format=%(refname:short)", "refs/heads/feature/").split("\n");
    return branches.find((name) => `${name}-`.startsWith(`feature/${id}-`));
  }

  pullOf(id) {
    const branch = this.branchOf(id);
    return this.github.pulls.findLast((pull) => pull.branch === branch);
  }

  /** The names of the files in one folder of the run's branch, such as "src" or "calls". */
  filesOf(id, folder) {
    return this.originGit("ls-tree", "--name-only", `${this.branchOf(id)}:${folder}`).split("\n");
  }

  /** The prompt of one call of the agent, where its work reached the branch. */
  promptOf(id, task, call = 1) {
    return this.originGit("show", `${this.branchOf(id)}:calls/${id}-${task}.${call}`);
  }
}

export async function withLocalWorld(options, use) {
  const w = await LocalWorld.create(options);
  try {
    return await use(w);
  } finally {
    w.close();
  }
}
