// A night of cloud routines, and its morning.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { MORNING, SLOTS } from "../../test/kit/fixtures.mjs";
import { World, writeFiles } from "../../test/kit/world.mjs";
import { root } from "../schemas.mjs";
import { BACKLOG } from "./backlog.mjs";
import { afk, cat, echo, heading, narrate } from "./stage.mjs";

export const create = (options) => World.create({ ...options, prds: BACKLOG });

async function evening(w) {
  narrate(`This is the real afk with real git, in a throwaway repo. claude, the routines service, GitHub and the clock
    are stand-ins, so it needs no account and nothing leaves this machine.`);
  await heading("Thursday, 18:00. Eight PRDs are ready, and the night holds six.");
  await afk(w, "queue");
  await afk(w, "init", "--all");
  await cat(w, "tonight.afk.yaml");
  await afk(w, "plan");
  await afk(w, "apply", "--auto-approve");
  await echo("git add tonight.afk.yaml plans && git commit && git push");
  w.publish({}, "Book the night");
}

async function night(w) {
  await heading("The night. A script plays the six workers.");
  const reports = [
    (id) => w.worker.succeed(id),
    (id) => w.worker.succeed(id, { checks: [{ name: "e2e", conclusion: "failure" }] }),
    (id) => w.worker.halt(id, { rca: "The PRD does not say whose country sets the rate." }),
    (id) => w.worker.succeed(id),
    (id) => w.worker.succeed(id),
    (id) => w.worker.refuse(id),
  ];
  reports.forEach((report, index) => {
    w.now = SLOTS[index];
    w.advance(1);
    report(w.ids[index]);
  });
  narrate("Four open a pull request, one halts, and one meets the usage limit.");
}

async function morning(w) {
  w.now = MORNING;
  await heading("Friday, 09:00. What came of it?");
  await afk(w, "status");
  await afk(w, "reconcile", "--auto-approve");
  if (w.tracker === "markdown") {
    await echo("git push");
    w.git("push");
  }
}

/** Resolves to the commands that are worth trying afterwards. */
export async function play(w) {
  await evening(w);
  await night(w);
  await morning(w);
  w.advance(9);
  return {
    "afk init": "choose from what is left",
    "afk apply": "book it, with the stand-in service",
    "afk destroy": "cancel it again",
  };
}

export async function record(w) {
  await evening(w);
  const [name] = readdirSync(join(w.repo, "plans"));
  writeFiles(join(root, "plans"), {
    "example.afk.yaml": w
      .read("tonight.afk.yaml")
      .replace(/\$schema=.*/, () => "$schema=../schemas/selection.schema.json"),
    "example.afk.json": w.read(`plans/${name}`),
  });
  narrate("The example in plans/ is refreshed.");
}
