import { readQueue } from "../session/queue.ts";
import { openSession } from "../session/session.ts";
import { renderQueue } from "../views/queue.ts";
import { print, printJson, terminal } from "../views/terminal.ts";
import type { QueueOptions } from "./options.ts";

export async function run({ all, json, offline }: QueueOptions): Promise<number> {
  const session = await openSession({ offline });
  terminal.progress("Reading the tracker");
  const { report } = await readQueue(session);
  if (json) printJson(report);
  else print(renderQueue(report, { all }));
  return 0;
}
