import { readQueue } from "../../survey/queue.ts";
import { openSession } from "../../survey/session.ts";
import { renderQueue } from "../../views/queue.ts";
import { print, printJson, terminal } from "../../views/terminal.ts";
import type { OptionsOf } from "../table.ts";

export async function run({ all, json, offline }: OptionsOf<"queue">): Promise<number> {
  const session = await openSession({ offline });
  terminal.progress("Reading the tracker");
  const { report } = await readQueue(session);
  if (json) printJson(report);
  else print(renderQueue(report, { all }));
  return 0;
}
