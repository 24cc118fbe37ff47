// What the local runner adds to an agent's own time, and what it takes from the machine.
import { afkBin } from "../../test/kit/launch.mjs";
import { LocalWorld } from "../../test/kit/local.mjs";
import { settleSandbox } from "../demo/local-world.mjs";
import { afk, compare, cpuTime, dayFromNow, figure, peak, probed, timed, world } from "./timing.mjs";

const SLICES = 6;
/** A further slice costs the difference between two runs of these sizes, divided among the slices that differ. */
const [FEW, MANY] = [2, 12];
/** A round of `run` takes 45 seconds, nearly all of it sleep, so its times vary little. */
const MOST_ROUNDS = { run: 3, slice: 5 };
const WAIT_SECONDS = 30;
const GIGABYTE = 1_000_000_000;
const DIFF_BYTES = 50_000_000;

const AGENT = `mkdir -p src test
echo code >"src/$AFK_PRD-$AFK_TASK.txt"
echo test >"test/$AFK_PRD-$AFK_TASK.txt"
`;

/** A test fails without its code, so the proof raises no doubt. */
const CHECK = `for test in test/*; do [ ! -f "$test" ] || [ -f "src/\${test#test/}" ] || exit 1; done\n`;

/** The turns and checks of a run: a check before any work and after each slice, the clean check, and the proof. */
const byHand = (slices) => `set -e
git clone -q "$(git remote get-url origin)" "$TMPDIR/$$"
cd "$TMPDIR/$$"
git switch -q -c "by-hand/$$"
sh test.sh
for slice in $(seq ${slices}); do
  AFK_PRD=$$ AFK_TASK=$slice sh agent/main.sh
  sh test.sh
  git add -A
  git commit -q -m "Slice $slice"
  git push -q origin HEAD
done
git clone -q . ../clean-$$
cd ../clean-$$
sh test.sh
rm -r src
! sh test.sh
`;

/** `$1` bytes of source code, in the file `$2`. No two lines are alike. */
const WRITE_CODE = `write_code() { seq 100000000 | sed 's/.*/export const price& = total(cart, &);/' | head -c "$1" >"$2"; }`;

const INSPECTOR = `echo '{"criteria": [{"text": "It works", "met": true, "evidence": "src"}]}' >"$AFK_RESULT"\n`;

const REPORT_WAITING = `setTimeout(() => {
  const before = process.cpuUsage();
  setTimeout(() => {
    const { user, system } = process.cpuUsage(before);
    const found = { cpuMs: (user + system) / 1000, megabytes: process.resourceUsage().maxRSS / 1024 };
    require("node:fs").writeSync(2, "\\n" + JSON.stringify(found));
    process.exit(0);
  }, ${WAIT_SECONDS * 1000}).unref();
}, 3000).unref();`;

/** Unless `settings` say otherwise, it has the sandbox where one can be made. `mark` says so where it has none. */
async function shop(prds, { agent, check, settings }) {
  const files = { "agent/main.sh": agent, "agent/inspect.sh": INSPECTOR, "test.sh": check };
  const w = await world({ prds, files, settings: { sandbox: undefined, ...settings } }, LocalWorld);
  return { w, mark: settings?.sandbox === "off" || (await settleSandbox(w)) ? ", no sandbox" : "" };
}

const ofSlices = (count) => ({ slices: Array(count).fill({}) });

export async function run(given) {
  const rounds = Math.min(given, MOST_ROUNDS.run);
  const prds = Array(rounds + 1).fill(ofSlices(SLICES));
  const { w, mark } = await shop(prds, { agent: `sleep 2\n${AGENT}`, check: `sleep 1\n${CHECK}` });
  const left = [...w.ids];
  const ratio = await compare(
    rounds,
    () => afk(w, "run", left.shift(), "--auto-approve")(),
    async () => (await timed(w, "sh", ["-c", byHand(SLICES)])).ms,
  );
  return [{ name: `\`run\`, six slices${mark} / a script of the same steps`, limit: 1.15, ...ratio }];
}

async function furtherSlice(rounds, settings) {
  const prds = Array.from({ length: rounds + 1 }, () => [FEW, MANY].map(ofSlices)).flat();
  const { w, mark } = await shop(prds, { agent: AGENT, check: CHECK, settings });
  const left = [...w.ids];
  const ofOneSlice = (commandFor) => async () => {
    const few = await cpuTime(w, commandFor(FEW));
    return ((await cpuTime(w, commandFor(MANY))) - few) / (MANY - FEW);
  };
  const ratio = await compare(
    rounds,
    ofOneSlice(() => [process.execPath, afkBin(), "run", left.shift(), "--auto-approve"]),
    ofOneSlice((slices) => ["sh", "-c", byHand(slices)]),
  );
  return { name: `CPU for each further slice${mark} / a shell loop`, ...ratio };
}

export async function slice(given) {
  const rounds = Math.min(given, MOST_ROUNDS.slice);
  return [{ limit: 5, ...(await furtherSlice(rounds)) }, await furtherSlice(rounds, { sandbox: "off" })];
}

export async function diff() {
  const agent = `${AGENT}${WRITE_CODE}
if [ "$AFK_PRD" = 001 ]; then write_code ${DIFF_BYTES} src/prices.js; exit; fi
write_code ${DIFF_BYTES} "$TMPDIR/all"
split -a 3 -b ${DIFF_BYTES / 1000} "$TMPDIR/all" src/prices-
`;
  const { w, mark } = await shop(2, { agent, check: CHECK, settings: { inspector: ["sh", "agent/inspect.sh"] } });
  const running = (id) => peak(w, ["run", id, "--auto-approve"]);
  return [
    { name: `\`run\`, a diff of 50 MB in one file${mark}`, limit: 250, ...(await running("001")) },
    { name: `\`run\`, a diff of 50 MB in 1,000 files${mark}`, limit: 250, ...(await running("002")) },
  ];
}

export async function wait() {
  const w = await world({ prds: 6 }, LocalWorld);
  await w.book(w.ids, { night: dayFromNow(2) });
  w.killAll();
  const { cpuMs, megabytes } = (await probed(w, REPORT_WAITING, ["work"])).found;
  const cpu = { value: cpuMs / WAIT_SECONDS / 10, unit: "%", detail: `${figure(cpuMs)} ms in ${WAIT_SECONDS} s` };
  return [
    { name: "`work` while it waits: memory", limit: 80, value: megabytes, unit: " MB" },
    { name: "`work` while it waits: CPU", limit: 0.5, ...cpu },
  ];
}

export async function flood() {
  const lines = `yes 'The agent has a lot to say about this slice.' | head -c ${GIGABYTE}`;
  const oneLine = `head -c ${GIGABYTE} /dev/zero | tr '\\0' .`;
  const { w, mark } = await shop(2, {
    agent: `touch "built-$AFK_PRD"\nif [ "$AFK_PRD" = 001 ]; then ${lines}; fi\n`,
    check: `if [ -f built-002 ]; then ${oneLine}; fi\n`,
  });
  const running = (id) => peak(w, ["run", id, "--auto-approve"]);
  return [
    { name: `\`run\`, an agent prints 1 GB of lines${mark}`, limit: 200, ...(await running("001")) },
    { name: `\`run\`, a check prints a line of 1 GB${mark}`, limit: 200, ...(await running("002")) },
  ];
}
