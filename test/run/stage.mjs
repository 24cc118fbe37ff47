// A repo with one PRD, a shell script as its agent, and runs of it in the test's own process.
import { appendFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { iso } from "../../src/core/time.ts";
import { placeEntries } from "../../src/ledger/edits.ts";
import { runJob } from "../../src/run/run.ts";
import { makeClones } from "../kit/clones.mjs";
import { GitHub } from "../kit/github.mjs";
import { connect } from "./connect.mjs";

export const BRANCH = "feature/001-gift-cards";
export const slicePath = (id, folder = "001-gift-cards") => `.scratch/${folder}/issues/${id}-part.md`;

/** It saves each prompt outside the clone, then runs the test's step for the task, or else `implement`. */
const AGENT = `here=$(dirname "$0")
call=$(($(ls "$here/calls" | grep -c "^$AFK_TASK[.]") + 1))
cat >"$here/calls/$AFK_TASK.$call"
implement() { mkdir -p src; echo "work on $AFK_TASK" >"src/$AFK_PRD-$AFK_TASK.txt"; }
answer() { printf '{"result": "%s", "summary": "%s", "resetsAt": "%s"}' "$1" "$2" "$3" >"$AFK_RESULT"; }
if [ -f "$here/$AFK_TASK.sh" ]; then . "$here/$AFK_TASK.sh"; else implement; fi
`;

/** It fails while there is a file named FAILING, or a script under test/ fails. */
const CHECK = `if [ -f FAILING ]; then cat FAILING; exit 1; fi
for test in test/*.sh; do [ ! -f "$test" ] || sh "$test" || exit 1; done
`;

/** `slices` has the blocker of each, as in ["02", "None"]. */
export function prdFiles(slices, folder = "001-gift-cards", title = "Gift cards") {
  const files = slices.map((blocker, index) => [
    slicePath(`0${index + 1}`, folder),
    `# Part ${index + 1}\n\nStatus: ready-for-agent\nBlocked by: ${blocker}\n\nBuild part ${index + 1}.\n`,
  ]);
  return {
    [`.scratch/${folder}/PRD.md`]: `# PRD: ${title}\n\nStatus: tracking\n\nSell them.\n`,
    ...Object.fromEntries(files),
  };
}

export const codesOf = ({ result }) => result.doubts?.map(({ code }) => code);

const KEPT_VARIABLES = /^(PATH|HOME|TMPDIR|USER|LANG|GIT_.*)$/;

/** For `real`: nothing between the run and origin is a stand-in. */
export const ALL = ["ledger", "tracker"];

/** `real` is that of `connect`. */
export function stage({ slices = ["None"], files, steps = {}, settings, real = [] } = {}) {
  const clones = makeClones({ ...prdFiles(slices), "check.sh": CHECK, ".commitlintrc": "{}", ...files });
  const { home, origin, mine } = clones;
  const github = new GitHub({ origin: origin.root });
  const script = (more) =>
    home.write(Object.fromEntries(Object.entries(more).map(([task, step]) => [`agent/${task}.sh`, `${step}\n`])));
  home.write({ "agent/main": AGENT, "agent/calls/.keep": "" });
  script(steps);
  // A run that is killed leaves files there.
  home.write({ "tmp/.keep": "" });
  vi.stubEnv("TMPDIR", join(home.root, "tmp"));
  // Each variable is copied and parsed for every git command, and NODE_EXTRA_CA_CERTS slows the start of each Node.
  for (const name of Object.keys(process.env)) if (!KEPT_VARIABLES.test(name)) vi.stubEnv(name, undefined);
  // A run's own git leaves the user's settings behind, and each of its pushes would start a gc.
  appendFileSync(join(origin.root, "config"), "[receive]\nautogc = false\n");
  const agent = ["sh", join(home.root, "agent/main")];
  let runs = 0;

  /** Places an entry, and returns what `runJob` needs. */
  async function book(options = {}) {
    const { trigger = `local_${++runs}`, work, root = mine.root, ports: given, settings: more, ...fields } = options;
    const request = {
      ...{ runner: "local", key: trigger, prd: "001", night: iso(Date.now()).slice(0, 10), slot: iso(Date.now()) },
      ...{ timezone: "UTC", repoUrl: "https://github.com/acme/shop", ...fields },
      settings: {
        agent,
        check: "sh check.sh",
        sandbox: "off",
        overage: "wait",
        tracker: "markdown",
        ...settings,
        ...more,
      },
    };
    const connection = { home: home.root, root, origin: origin.root, url: github.url, request, trigger, work, real };
    const ports = { ...(await connect({ ...connection, fetch: github.fetch })), ...given };
    const booked = { id: request.prd, title: "A PRD", slot: request.slot, trigger };
    await ports.ledger.update((state) => ({ subject: "Book", files: placeEntries(state, request.night, [booked]) }));
    const entry = async () => (await ports.ledger.refresh()).entries.find((each) => each.trigger === trigger);
    const log = () => readFileSync(join(ports.folder, "run.log"), "utf8");
    return { request, ports, connection, entry, log, go: (more) => runJob(request, { ...ports, ...more }) };
  }

  return {
    ...clones,
    github,
    agent,
    script,
    book,
    async run(options) {
      const booking = await book(options);
      return { ...booking, ...(await booking.go()) };
    },
    /** The run that goes back to the newest PR. */
    async followUp(todo, work, more, ports) {
      const booking = await book({ settings: more, ports });
      const pull = await booking.ports.pulls.get(github.pulls.at(-1).number);
      const readWork = async () => ({ ...(await booking.ports.readWork()), kind: "follow-up", todo, pull, ...work });
      return { ...booking, ...(await booking.go({ readWork })) };
    },
    calls: () => readdirSync(join(home.root, "agent/calls")).filter((name) => name !== ".keep"),
    prompt: (call) => home.read(`agent/calls/${call}`),
    has: (path) => existsSync(join(home.root, path)),
    show: (path, branch = BRANCH) => origin.git("show", `${branch}:${path}`),
    changed: (branch = BRANCH) => origin.git("diff", "--name-only", "--no-renames", `main...${branch}`).split("\n"),
    subjects: (branch = BRANCH) => origin.git("log", "--reverse", "--format=%s", `main..${branch}`).split("\n"),
    /** A person's commit to a branch. */
    push(branch, changes) {
      const theirs = clones.clone(`theirs-${++runs}`);
      theirs.git("switch", ...(origin.git("branch", "--list", branch) ? [] : ["--create"]), branch);
      theirs.publish(changes);
      return theirs.git("rev-parse", "HEAD");
    },
  };
}
