// A night on GitHub Actions: the workflow's real steps build three PRDs of the shop, and one job loses its machine.
import colours from "picocolors";
import { Actions, WORKFLOW } from "../../test/kit/actions.mjs";
import { MORNING } from "../../test/kit/fixtures.mjs";
import { settleSandbox } from "./local-world.mjs";
import { afk, heading, narrate, quote } from "./stage.mjs";

export { create } from "./local-world.mjs";

/** How far the clock jumps after each step of a run, which takes a real agent longer. */
const STEP_HOURS = 1 / 60;

/** The schedule fires at this time of the shop's night. With `diesAt`, the job's machine goes away after the line that matches. */
async function tick(w, actions, time, diesAt) {
  w.now = new Date(`2027-01-${time > "12" ? 14 : 15}T${time}:00-05:00`).toISOString();
  console.log();
  actions.onOutput = (text, _run, job) => {
    for (const line of text.match(/^\d\d:\d\d .*/gm) ?? []) quote(line, colours.dim("│"));
    if (diesAt?.test(text)) actions.crash();
    else if (job.name === "run") w.advance(STEP_HOURS);
  };
  const run = await actions.tick();
  if (run.conclusion !== "success" && !diesAt) throw new Error(`The workflow failed.\n${actions.logOf(run)}`);
}

async function night(w, actions) {
  await heading("The night, as GitHub logs it. The laptop is off.");
  narrate("The schedule ticks twice an hour. With nothing due, a tick installs nothing.");
  await tick(w, actions, "22:37");
  narrate("GitHub is 18 minutes late for the first slot. The tick claims the run, and a second job does it.");
  await tick(w, actions, "23:25");
  narrate("The second slot has come, but runs start two hours apart.");
  await tick(w, actions, "01:07");
  narrate("Now it starts, and its machine goes away once its slice is pushed.");
  await tick(w, actions, "01:37", /pushed feature/);
  narrate("The next tick finds the job dead. A new one goes on from the branch.");
  await tick(w, actions, "02:07");
  narrate("The third meets a decision that is yours. It asks, and the rest is delivered.");
  await tick(w, actions, "03:41");
  narrate("With nothing left, the workflow switches itself off.");
  await tick(w, actions, "04:37");
}

/** Resolves to the commands that are worth trying afterwards. */
export async function play(w) {
  narrate(`afk books a night on GitHub Actions for a small shop in a throwaway repo. afk, git, the sandbox and the
    workflow's steps are real. The agent is a script, and GitHub with its machines and the clock are stand-ins, so this
    needs no account and nothing leaves this machine.`);
  const reason = await settleSandbox(w);
  if (reason) throw new Error(`${reason}, and a job never runs without one. See docs/reference/sandbox.md.`);
  const actions = new Actions(w);
  w.github.isPrivate = false;

  await heading("Thursday, 18:00. Three PRDs for tonight.");
  await afk(w, "setup", "--runner", "actions");
  narrate("You set the token, commit and push.");
  actions.secrets.AFK_GITHUB_TOKEN = "the-token-of-the-demo";
  w.publish({}, "Run afk on GitHub Actions");
  await afk(w, "init", ...w.ids.slice(0, 3));
  await afk(w, "apply", "--auto-approve");

  await night(w, actions);
  w.now = MORNING;
  await heading("Friday, 09:00");
  await afk(w, "status");
  return {
    [`afk status ${w.ids[1]}`]: "see the run whose first job died",
    [`cat ${WORKFLOW}`]: "read the workflow",
    "git log --oneline origin/afk-runs": "see what the ticks wrote to the ledger",
  };
}
