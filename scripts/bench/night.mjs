// What the local runner adds to an agent's own time, and what it takes from the machine.
import { LocalWorld } from "../../test/kit/local.mjs";
import { settleSandbox } from "../demo/local-world.mjs";
import { afk, compare, dayFromNow, figure, peak, probed, timed, world } from "./timing.mjs";

const SLICES = 6;
/** A round takes 40 seconds, nearly all of it sleep, so its times vary little. */
const MOST_ROUNDS = 3;
const WAIT_SECONDS = 30;
const GIGABYTE = 1_000_000_000;

const AGENT = `sleep 2
mkdir -p src test
echo code >"src/$AFK_PRD-$AFK_TASK.txt"
echo test >"test/$AFK_PRD-$AFK_TASK.txt"
`;

const BY_HAND = `set -e
clone=$(mktemp -d)
git clone -q "$(git remote get-url origin)" "$clone"
cd "$clone"
git switch -q -c "by-hand/$$"
for slice in $(seq ${SLICES}); do
  AFK_PRD=$$ AFK_TASK=$slice sh agent/main.sh
  sh test.sh
  git add -A
  git commit -q -m "Slice $slice"
  git push -q origin HEAD
done
`;

const REPORT_WAITING = `setTimeout(() => {
  const before = process.cpuUsage();
  setTimeout(() => {
    const { user, system } = process.cpuUsage(before);
    const found = { cpuMs: (user + system) / 1000, megabytes: process.resourceUsage().maxRSS / 1024 };
    require("node:fs").writeSync(2, "\\n" + JSON.stringify(found));
    process.exit(0);
  }, ${WAIT_SECONDS * 1000}).unref();
}, 3000).unref();`;

/** It has the sandbox where one can be made. `mark` says so where not. */
async function shop(prds, { agent, check }) {
  const files = { "agent/main.sh": agent, "test.sh": check };
  const w = await world({ prds, files, settings: { sandbox: undefined } }, LocalWorld);
  return { w, mark: (await settleSandbox(w)) ? ", no sandbox" : "" };
}

export async function run(given) {
  const rounds = Math.min(given, MOST_ROUNDS);
  const prds = Array(rounds + 1).fill({ slices: Array(SLICES).fill({}) });
  const { w, mark } = await shop(prds, { agent: AGENT, check: "sleep 1\n" });
  const left = [...w.ids];
  const ratio = await compare(
    rounds,
    () => afk(w, "run", left.shift(), "--auto-approve")(),
    async () => (await timed(w, "sh", ["-c", BY_HAND])).ms,
  );
  return [{ name: `\`run\`, six slices${mark} / a shell script`, limit: 1.25, ...ratio }];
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
