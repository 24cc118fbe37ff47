// The notes of the selection file for `afk run`, since `afk ask` keeps a person's answers there.
import { once } from "../core/memo.ts";
import { quietly } from "../core/quietly.ts";
import { findByName } from "../model/names.ts";
import type { Existing } from "../plan/existing.ts";
import { backlogOf } from "../plan/queue/work.ts";
import { SELECTION_FILE } from "../settings/files.ts";
import { ownerOf } from "../settings/selection/owner.ts";
import { readSelection } from "../settings/selection/read.ts";
import type { Session } from "./session.ts";

/** By PRD, from the user's own file. Only a first build gets one: a follow-up would take it for a new review. */
export async function selectedNotes({ repo, worker }: Session, prds: string[], existing: Existing) {
  const selection = quietly(() => readSelection(repo.root, SELECTION_FILE).selection);
  const wishes = selection?.wishes && !(await ownerOf(repo, selection)) ? selection.wishes : {};
  const backlog = once(() => backlogOf(existing, worker));
  const notes = new Map<string, string>();
  for (const [name, { note }] of Object.entries(wishes)) {
    const prd = findByName(name, existing.prds);
    if (note && prd && prds.includes(prd.id) && backlog().workOf(prd).kind === "build") notes.set(prd.id, note);
  }
  return notes;
}
