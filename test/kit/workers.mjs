// What /afk-worker leaves behind: ledger lines on a markdown tracker, labels and comments on GitHub.
import { REPO_URL } from "./fixtures.mjs";

const indented = (lines) => lines.map((line) => `\n  ${line}`).join("");

export function workersOf(w) {
  const onGitHub = w.tracker === "github";
  const pullOf = (id) => [...w.github.issues.values()].findLast(({ branch }) => branch === `feature/${id}-work`);
  const triggerOf = (id) => w.armed().find((armed) => armed.id === id)?.trigger;

  /** The routine of each PRD whose run is under way. */
  const started = new Map();

  /** Sets fields in the PRD's newest entry, and adds those that it lacks. */
  function report(id, fields, night = w.nightsOf(id).at(-1)) {
    let text = w.entry(id, night);
    for (const [key, value] of Object.entries(fields)) {
      const line = `${key}:${value.startsWith("\n") ? "" : " "}${value}`;
      const old = new RegExp(`^${key}:.*`, "m");
      text = old.test(text) ? text.replace(old, () => line) : `${text}${line}\n`;
    }
    w.writeLedger({ [`${night}/${id}.md`]: text });
  }

  /** The routine fires, and nothing comes of it. */
  function fire(id, options) {
    const trigger = triggerOf(id) ?? started.get(id);
    started.delete(id);
    if (trigger) w.service.fire(trigger, options);
    return trigger;
  }

  return {
    report,
    fire,

    /** The usage limit refuses the run. */
    refuse: (id) => w.service.refuseRun(triggerOf(id)),

    start(id) {
      started.set(id, fire(id, { status: "RUNNING" }));
      if (onGitHub) w.setState(id, "in-progress");
      else report(id, { claim: "in-progress" });
    },

    /** Opens the integration PR, with `fields` as GitHub.pull takes them, and returns its URL. */
    succeed(id, fields = {}) {
      fire(id);
      const number = 500 + [...w.github.issues.values()].filter(({ isPull }) => isPull).length;
      const pr = `${REPO_URL}/pull/${number}`;
      const body = onGitHub ? `Closes #${id}` : "";
      w.github.pull(number, `Finished work (#${id})`, {
        branch: `feature/${id}-work`,
        body,
        checks: ["success"],
        ...fields,
      });
      if (onGitHub) w.setState(id, "in-progress");
      else
        report(id, { claim: "done", outcome: "success", pr, "slices-closed": `#${w.sliceId(id, 1)}`, "run-ts": w.now });
      return pr;
    },

    /** `slices` are the positions of those that need information. */
    halt(id, { outcome = "halt-3d", rca = "A test cannot pass.", slices = outcome === "halt-3d" ? [1] : [] } = {}) {
      fire(id);
      const claim = outcome === "halt-3e" ? "in-progress" : "tracking";
      const refs = slices.map((position) => w.sliceId(id, position));
      if (onGitHub) {
        w.setState(id, claim);
        for (const number of refs) w.github.get(number).labels = ["needs-info"];
        for (const number of refs.length > 0 ? refs : [id]) w.github.comment(number, `## Halt RCA\n\n${rca}`);
      } else {
        const listed = refs.length > 0 && { "slices-needs-info": indented(refs.map((ref) => `- #${ref}`)) };
        report(id, { claim, outcome, "run-ts": w.now, ...listed, rca: `|${indented(rca.split("\n"))}` });
      }
    },

    /** Its PR is merged on origin, which closes the issues or archives the folder. */
    merge(id) {
      Object.assign(pullOf(id), { state: "closed", merged: true });
      w.closePrd(id);
    },
  };
}
