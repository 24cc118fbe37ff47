import { AfkError } from "../../core/diagnostics.ts";
import { joined, shellWord } from "../../core/text.ts";
import type { Entry } from "../../model/entry.ts";
import { idInLedger } from "../../model/names.ts";
import { rulesFor } from "../../runners/index.ts";
import { openSession, type Session } from "../../survey/session.ts";
import { wrap } from "../../views/layout.ts";
import { drain, print, printAside, terminal } from "../../views/terminal.ts";
import type { OptionsOf } from "../table.ts";

/** The log of a local run is on this machine, so it is shown also while origin is down. */
async function entriesOf(session: Session): Promise<Entry[]> {
  const { entries, past } = await session.ledger.read("all").catch(async () => {
    printAside(wrap("origin cannot be reached, so this goes by the ledger as it was last fetched."));
    return (await openSession({ offline: true })).ledger.read("all");
  });
  return [...past, ...entries];
}

/** The latest that has begun, so that tonight's booking does not hide last night's log. With `follow`, the latest. */
function runOf(name: string, entries: Entry[], follow: boolean): { id: string; trigger: string } {
  const real = entries.filter(({ trigger, phase, listed }) => trigger && (phase !== "released" || listed));
  const id = idInLedger(name, real);
  const runs = real
    .filter((entry) => entry.id === id)
    .sort((a, b) => (a.startedAt ?? a.slot ?? 0) - (b.startedAt ?? b.slot ?? 0));
  const hasBegun = ({ phase, slot = 0 }: Entry) => phase !== "scheduled" || slot <= Date.now();
  return { id, trigger: ((follow ? undefined : runs.findLast(hasBegun)) ?? runs.at(-1))?.trigger ?? "" };
}

export async function run({ prd, follow }: OptionsOf<"logs">): Promise<number> {
  const session = await openSession();
  terminal.progress("Reading the ledger");
  const { id, trigger } = runOf(prd, await entriesOf(session), follow);
  const runner = await session.runner(rulesFor(trigger).name);
  if (follow && (await runner.report(trigger)).state === "armed")
    printAside([`The run of ${id} has not started. Waiting for it.`]);

  let isEmpty = true;
  for await (const line of runner.log(trigger, { follow })) {
    isEmpty = false;
    print([line]);
    if (process.stdout.writableNeedDrain) await drain();
    // Its reader, such as `head`, has had enough.
    if (!process.stdout.writable) return 0;
  }

  const { state, reason, url } = await runner.report(trigger);
  if (!isEmpty) {
    if (reason && (state === "paused" || state === "dead")) printAside(["", ...wrap(reason)]);
    return 0;
  }
  throw new AfkError({
    summary: `The run of ${id} has no log${state === "armed" ? " yet" : ""}`,
    detail: joined("\n", [reason, url]) || undefined,
    ...(state === "armed" && { fix: "To wait for it:", command: `afk logs ${shellWord(id)} --follow` }),
  });
}
