import { takeSignals } from "../../core/signals.ts";
import { systemClock } from "../../core/time.ts";
import { openRepo } from "../../git/repo.ts";
import { serveRepo } from "../../runners/local/service.ts";
import { readBookings } from "../../runners/local/store.ts";
import { renderDiagnostics } from "../../views/diagnostics.ts";
import { wrap } from "../../views/layout.ts";
import { print, printAside, printTimed } from "../../views/terminal.ts";
import type { OptionsOf } from "../table.ts";

export async function run({ only, background }: OptionsOf<"work">): Promise<number> {
  // The process that waits must not load what a run needs.
  if (only !== undefined) return (await import("../running.ts")).runForWork(only);
  const repo = await openRepo(process.cwd());
  const { url: repoUrl } = await repo.origin();
  const interrupt = new AbortController();
  takeSignals(() => interrupt.abort());

  const end = await serveRepo(
    { repoUrl, root: repo.root, clock: systemClock, signal: interrupt.signal, say: printTimed },
    { background },
  );
  if (end.kind === "running") {
    print(wrap(`afk work is already running for this repo, as process ${end.pid}. To follow it: afk status --watch`));
    return 0;
  }
  if (end.kind === "replaced") return 0;
  if (end.kind === "left") {
    printTimed("Stopped, with bookings left. To go on with them: afk work");
    return 1;
  }
  printTimed("Nothing is booked on this machine for this repo.");
  const { damaged } = readBookings();
  printAside(renderDiagnostics(damaged));
  return damaged.length > 0 ? 1 : 0;
}
