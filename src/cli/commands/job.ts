import { AfkError } from "../../core/diagnostics.ts";
import { quoted } from "../../core/text.ts";
import { RUNNERS, runnersWhere } from "../../runners/index.ts";
import { openSession } from "../../survey/session.ts";
import { print, terminal } from "../../views/terminal.ts";
import type { OptionsOf } from "../table.ts";

export async function run({ runner, part }: OptionsOf<"job">): Promise<number> {
  const withJobs = runnersWhere(({ job }) => job);
  const name = withJobs.find((each) => each === runner);
  if (!name) throw new AfkError({ summary: `${quoted(runner)} has no jobs`, fix: `Name ${withJobs.join(" or ")}.` });
  await RUNNERS[name].job?.(part, {
    terminal,
    print: (line) => print([line]),
    open: () => openSession(),
    // These two are loaded late, since a tick needs neither.
    connect: async (request) =>
      (await import("../../survey/work.ts")).repoPorts(await openSession({ request }), request),
    checkNight: async (request, say) =>
      (await import("../checking.ts")).checkNight(() => openSession({ request }), say),
  });
  return 0;
}
