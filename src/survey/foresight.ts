// What `afk ask` reads, and what it has read before.
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../core/digest.ts";
import { namesIn, saveFile, textOf, writeIn } from "../core/folders.ts";
import { parseJson } from "../core/json.ts";
import { DAY } from "../core/time.ts";
import type { Selection } from "../generated/schemas.ts";
import { findByName } from "../model/names.ts";
import { backlogOf } from "../plan/queue/work.ts";
import { readerOf } from "../run/agents/registry.ts";
import type { Foreseen, ToRead } from "../run/ask/read.ts";
import { askPrompt } from "../run/prompts/ask.ts";
import { stateFolder } from "../runners/local/folders.ts";
import { prdsNamed } from "./names.ts";
import { observe } from "./observe.ts";
import type { Session } from "./session.ts";

const KEPT_FOR = 30 * DAY;
const ANSWERED = " Answer: ";

export interface PrdToAsk extends ToRead {
  title: string;
  /** As the selection file lists it, where it does. */
  listedAs?: string;
  note?: string;
  /** The file that keeps what a session said of this text on this base. */
  memory: string;
  /** What that file held when the command began. */
  remembered?: Foreseen;
}

/** One line of a PRD's note. */
export const answerLine = ({ slice, text }: Foreseen["questions"][number], answer: string): string =>
  `${slice === undefined ? "" : `Slice ${slice}: `}${text}${ANSWERED}${answer}`;

export const isAnswered = (question: Foreseen["questions"][number], note = ""): boolean =>
  note.includes(answerLine(question, ""));

/** The PRDs of these names, each with the slices that its run would build. */
export async function readToAsk(session: Session, names: string[], selection: Selection | undefined) {
  const settings = session.config.forReading;
  const [existing, base] = await Promise.all([observe(session, { only: names }), session.repo.baseTip()]);
  const backlog = backlogOf(existing, session.worker);
  const parents = prdsNamed(names, existing).flatMap((id) => existing.prds.find((prd) => prd.id === id) ?? []);
  const prds = parents.map((parent): PrdToAsk => {
    const listedAs = selection?.prds.find((name) => findByName(name, existing.prds) === parent);
    const { note, unlock } = selection?.wishes?.[listedAs ?? ""] ?? {};
    const work = backlog.workOf(parent, note);
    const slices = session.worker.forecast(work.prd).order;
    const promptWith = (text: string | undefined) => askPrompt({ ...work, note: text }, slices, settings, unlock);
    // The answers that `afk ask` has written into the note are no reason to read the PRD again.
    const own = note?.split("\n").filter((line) => !line.includes(ANSWERED));
    const memory = stateFolder(
      "asked",
      digest(JSON.stringify([base, readerOf(settings), promptWith(own?.join("\n"))])),
    );
    const remembered = parseJson(textOf(memory)) as Foreseen | undefined;
    return {
      prd: parent.id,
      title: parent.title,
      slices,
      prompt: promptWith(note),
      listedAs,
      note,
      memory,
      remembered,
    };
  });
  return { prds, base };
}

export function remember({ memory }: PrdToAsk, foreseen: Foreseen): void {
  const folder = stateFolder("asked");
  for (const file of namesIn(folder).map((name) => join(folder, name)))
    if (Date.now() - statSync(file).mtimeMs > KEPT_FOR) rmSync(file);
  writeIn(folder, () => saveFile(memory, JSON.stringify(foreseen)));
}
