// Two nights on this machine: afk builds five PRDs of a small shop, and one of them needs an answer in between.
import colours from "picocolors";
import { MORNING } from "../../test/kit/fixtures.mjs";
import { passSlot, settleSandbox, written } from "./local-world.mjs";
import { ANSWER, ENCORE } from "./script.mjs";
import { afk, attached, cat, echo, heading, narrate, quote } from "./stage.mjs";

export { create } from "./local-world.mjs";

async function introduce(w) {
  narrate(`afk books a night of unattended coding. Here it works on a small shop in a throwaway repo. afk, git, the
    shop's code and its tests are real. The agent is a script, and GitHub and the clock are stand-ins, so this needs no
    account and nothing leaves this machine.`);
  const reason = await settleSandbox(w);
  narrate(
    reason
      ? `${reason}, so the script and the tests run without one. A real agent needs it: see docs/reference/sandbox.md.`
      : "The agent and the tests run in afk's real sandbox.",
  );
}

async function firstEvening(w) {
  await heading("Thursday, 18:00. Five PRDs are ready, and the night holds four.");
  await cat(w, "afk.yaml");
  await afk(w, "init", "--all");
  await afk(w, "apply", "--auto-approve");
}

/** `remarks` has a line for each run, in order. */
async function night(w, remarks) {
  const booked = w.bookings().filter(({ state }) => state === "armed");
  for (const [index, booking] of booked.entries()) {
    narrate(remarks[index]);
    await passSlot(w, booking);
  }
  await w.idle();
  narrate("The night ends with one check of all its PRs, merged together.");
  process.stdout.write(
    w
      .workLog()
      .match(/^\d\d:\d\d #.* together.*\n/gm)
      .at(-1),
  );
}

function mergeReady(w) {
  const ready = w.github.pulls.filter(({ state, draft }) => state === "open" && !draft).map(({ number }) => number);
  for (const number of ready) w.github.merge(number);
  w.git("pull");
  return new Intl.ListFormat("en-GB").format(ready.map((number) => `#${number}`));
}

async function firstMorning(w) {
  const [, discounts, vat] = w.ids;
  w.now = MORNING;
  await heading("Friday, 09:00. What do I do now?");
  await afk(w, "status");
  const { number, title, body } = w.pullOf(discounts);
  narrate(`Each PR carries its evidence. This is #${number}:`);
  quote(`${colours.bold(title)}\n\n${body.replace(/<!--.*?-->\n*/gs, "")}`, colours.dim("│"));
  narrate(`You merge ${mergeReady(w)}, and pull. The question takes one command.`);
  await afk(w, "answer", vat, ANSWER);
  await afk(w, "reconcile", "--auto-approve");
}

async function secondEvening(w) {
  w.advance(9);
  await heading("Friday, 18:00. The answered PRD goes first, then the overflow.");
  await afk(w, "init");
  await afk(w, "apply", "--auto-approve");
}

async function secondMorning(w) {
  w.now = MORNING;
  w.advance(24);
  await heading("Saturday, 09:00");
  await afk(w, "status");
  narrate(`You merge ${mergeReady(w)}, and pull. All five PRDs are in main, and tested.`);
  const check = ["--test-reporter=dot", "test.js"];
  await echo(`node ${check.join(" ")}`);
  if ((await attached(w, process.execPath, check)) !== 0) throw new Error("The shop's tests failed.");
  await afk(w, "report");
}

/** Resolves to the commands that are worth trying afterwards. */
export async function play(w) {
  await introduce(w);
  await firstEvening(w);
  await heading("The night, as afk work logs it in the background");
  await night(w, [
    `Each slice gets a fresh agent, the check and a commit. Then all is checked in a fresh clone. The run waits for CI,
    which fails, and the agent mends that.`,
    "This agent says that the tests pass. afk runs them and sends the failure back.",
    "This one meets a decision that is yours. It asks, and the rest is delivered.",
    "This one's tests pass, but it skipped a criterion. The inspector sends it back.",
  ]);
  await firstMorning(w);
  await secondEvening(w);
  await heading("The second night");
  await night(w, [
    "The agent gets your answer. afk builds only the missing slice, on the same PR.",
    "And the PRD that did not fit yesterday.",
  ]);
  await secondMorning(w);
  const [encore] = w.addPrds([written(ENCORE)]);
  return {
    [`afk run ${encore}`]: "build one more PRD now, in front of you",
    [`afk logs ${w.ids[1]}`]: "read the test that failed, and its repair",
    "afk report --html nights.html": "both nights as one page",
    "git log --stat": "see what the agent wrote",
  };
}
