// GitHub Actions in memory, as the runner's `Service` sees it. The runner and the tick on top of it are the real ones.
import { AfkError } from "../../src/core/diagnostics.ts";

export class Hosting {
  isOn = false;
  hasBuild = false;
  /** By id from 1, as { id, only, conclusion, hasTicked, booking }. `only` is the booking that it was dispatched for. */
  runs = [];

  start(only) {
    const run = { id: this.runs.length + 1, only };
    this.runs.push(run);
    return run;
  }

  /** `process` is a Process, or whatever has its `effect` and its `world.now`. */
  portsOf(process, ledger) {
    const fail = () => {
      throw new AfkError({ summary: "GitHub is failing" });
    };
    const effect = (label, act) => process.effect("service", label, act, fail);
    const switchTo = (isOn) =>
      effect(`switch the workflow ${isOn ? "on" : "off"}`, () => Object.assign(this, { isOn }));
    const service = {
      switchTo,
      isOn: () => effect(undefined, () => this.isOn),
      dispatch: (id) => switchTo(true).then(() => effect(`dispatch ${id}`, () => this.start(id).id)),
      dispatched: (id) => effect(undefined, () => this.runs.findLast(({ only }) => only === id)?.id),
      conclusionOf: (run) => effect(undefined, () => this.runs[run - 1].conclusion),
      failedStep: (run) => effect(undefined, () => this.runs[run - 1].step),
      cancel: (run) =>
        effect(`cancel run ${run}`, () => {
          this.runs[run - 1].conclusion ??= "cancelled";
        }),
    };
    return {
      ledger,
      clock: { now: () => process.world.now, sleep: async () => {} },
      service: async () => service,
      author: async () => undefined,
      build: {
        isOnOrigin: () => effect(undefined, () => this.hasBuild),
        push: () => effect("push the build", () => Object.assign(this, { hasBuild: true })),
      },
    };
  }
}
