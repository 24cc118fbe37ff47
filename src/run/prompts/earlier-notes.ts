// A note is not kept in the ledger, since others can read that. Earlier runs' notes are in their folders on this machine.
import type { Work } from "../../model/job.ts";
import type { Run } from "../context.ts";
import { readProgress } from "../progress.ts";

/** The run's work, where `told` begins with the notes of the earlier runs on its branch. */
export function withEarlierNotes({ ports, progress: { work }, branch }: Run): Work {
  const notes = (ports.earlierRuns ?? []).flatMap((folder) => {
    const earlier = readProgress(folder);
    return (earlier?.branch === branch && earlier.work.note) || [];
  });
  return { ...work, told: [...new Set(notes), ...(work.told ?? [])] };
}
