// Stands in for the model of the built-in cloud worker. It takes its data and its commands from the routine's prompt,
// and runs them in a shallow clone on a detached HEAD, with the real ledger.sh.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DATE_SCRIPT } from "../../kit/date.mjs";
import { ENVIRONMENT, REPO_URL } from "../../kit/fixtures.mjs";
import { writeFiles } from "../../kit/world.mjs";

export async function useBuiltinWorker(w) {
  w.writeOutside({ "bin/date": DATE_SCRIPT });
  await w.ok("setup", "--environment", ENVIRONMENT, "--worker", "builtin");
  w.publish();
}

class Run {
  constructor(w, prompt) {
    Object.assign(this, { w, prompt, cwd: mkdtempSync(join(w.root, "cloud-")) });
    this.sh("git clone -q --depth 1 git@github.com:acme/shop.git . && git switch -q --detach");
  }

  sh(command) {
    const options = { cwd: this.cwd, env: this.w.environment(), encoding: "utf8", stdio: "pipe" };
    return execFileSync("sh", ["-ec", command], options).trim();
  }

  /** The first of the prompt's commands that holds these words. */
  command = (words) => this.prompt.match(/(?<=^ {4,})[^{ ].*/gm).find((line) => line.includes(words));

  /** The lines of JSON under this heading. */
  data(heading) {
    const [, lines = ""] = this.prompt.match(new RegExp(`^${heading}.*\\n\\n((?: {4}\\{.*\\n)+)`, "m")) ?? [];
    return (lines.match(/.+/g) ?? []).map((line) => JSON.parse(line));
  }

  /** Undefined where there is nothing to build on. */
  base() {
    let base = this.prompt.match(/^BASE, below, is the branch (\S+)\.$/m)?.[1] ?? this.w.branch;
    for (;;) {
      const beneath = this.w.github.pulls.findLast(({ branch }) => branch === base);
      if (!beneath || beneath.state === "open") return base;
      if (!beneath.merged) return undefined;
      base = beneath.base;
    }
  }

  build(prd, { id, at }) {
    writeFiles(this.cwd, { [`src/${prd.id}-${id}.txt`]: "Work\n" });
    if (!at.startsWith("http")) {
      this.sh(`git checkout origin/HEAD -- ${at}`);
      writeFiles(this.cwd, { [at]: readFileSync(join(this.cwd, at), "utf8").replace(/^Status: .*/m, "Status: done") });
    }
    this.sh(`git add -A && ${this.command("--trailer").replace("SUBJECT", "Work").replace(": ID", `: ${id}`)}`);
  }

  deliver(prd, base, left) {
    const { github } = this.w;
    const branch = this.sh("git branch --show-current");
    const known = github.pulls.find((pull) => pull.branch === branch && pull.state === "open");
    const number = known?.number ?? Math.max(499, ...github.issues.keys()) + 1;
    const pull = known ?? github.pull(number, `PRD ${prd.id}: ${prd.title}`, { branch, body: "" });
    const log = this.sh(`git log --format=%B origin/${base}..HEAD`);
    const built = [...log.matchAll(/^Afk-Prd: (.*)\nAfk-Slice: (.*)/gm)].flatMap(([, of, id]) =>
      of === prd.id ? id : [],
    );
    const issues = prd.issue ? [...built, ...(left.length === 0 ? [prd.issue] : [])] : [];
    Object.assign(pull, {
      base,
      draft: left.length > 0,
      body: issues.map((id) => `\nCloses #${id}`).join(""),
    });
    if (known) github.comment(number, `${this.command("<!--")}\nDone.`);
    return `${REPO_URL}/pull/${number}`;
  }
}

/**
 * Plays the booked run of this PRD, and returns its prompt. `asks` is the id of a slice that it asks about until that is
 * answered. With `dies`, it is cut off after its first slice.
 */
export function playRun(w, id, { asks, dies } = {}) {
  const { trigger, slot } = w.armed().find((armed) => armed.id === id);
  const prompt = w.service.get(trigger).job_config.ccr.events[0].data.message.content;
  w.now = slot;
  w.service.fire(trigger);
  const run = new Run(w, prompt);
  try {
    run.sh(run.command(" start "));
  } catch {
    return prompt;
  }
  run.sh(["--unshallow", "set-branches", "set-head"].map(run.command).join("\n"));
  const base = run.base();
  const own = w.github.get(prompt.match(/^The pull request is #(\d+)/m)?.[1]);
  if (!base || own?.state === "closed") {
    run.sh(run.command(" miss "));
    return prompt;
  }
  run.sh(run.command("git switch").replace("BASE", base));
  const push = run.command("git push");
  if (prompt.includes("### The conflict")) run.sh(`git merge --no-edit -X theirs origin/${base} && ${push}`);

  const [prd] = run.data("The PRD");
  const isAsking = (slice) => slice.id === asks && run.data("What earlier runs asked").length === 0;
  const slices = run.data("Your slices");
  const [closed, left] = [false, true].map((asking) => slices.filter((slice) => isAsking(slice) === asking));
  for (const slice of closed) {
    run.build(prd, slice);
    run.sh(push);
    if (dies) return prompt;
  }
  const ids = closed.map((slice) => slice.id);
  const finish = run.command(" success ").split(" success ")[0];
  const result = `--pr ${run.deliver(prd, base, left)} --closed '${ids}'`;
  if (left.length === 0) run.sh(`${finish} success ${result}`);
  else run.sh(`echo 'Whose rate?' >../asked && ${finish} halt-3d ${result} --left ${asks} --question ${asks} ../asked`);
  return prompt;
}
