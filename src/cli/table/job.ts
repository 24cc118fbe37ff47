import { runnersWhere } from "../../runners/index.ts";
import { command } from "../command.ts";

export const JOB = command({
  name: "job",
  summary: "Do one part of a job, on a runner's own machine",
  about: "The workflow that afk setup writes calls it. It is not for use by hand.",
  parameters: {
    runner: { kind: "required", describe: `The runner: ${runnersWhere(({ job }) => job).join(" or ")}` },
    part: { kind: "required", describe: "The part of its job" },
  },
  examples: ["afk job actions tick"],
  load: () => import("../commands/job.ts"),
});
