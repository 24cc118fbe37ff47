// `afk ask`: a read-only session reads a PRD beside the code, and says what would stop its run.

import { join } from "node:path";
import pLimit from "p-limit";
import { at, listAt, textAt } from "../../core/json.ts";
import { shortened } from "../../core/text.ts";
import type { LocalSettings } from "../../generated/schemas.ts";
import { type Slice, sameId } from "../../model/prd.ts";
import type { Reply } from "../agents/agent.ts";
import { list, record, TEXT } from "../agents/forms.ts";
import { agentFor, readerOf } from "../agents/registry.ts";
import { removeCheckout } from "../check/clean.ts";
import { sandboxOn } from "../check/runner.ts";
import { type Clone, checkOut, makeClone } from "../clone/clone.ts";
import type { RehearsalPorts } from "../ports.ts";
import { forOthers } from "../secrets.ts";
import { timeoutOf } from "../timeouts.ts";

const AT_ONCE = 3;
const MOST_QUESTIONS = 10;
const LONGEST_QUESTION = 500;
const FORM = record({ questions: list({ slice: TEXT, text: TEXT }), built: { type: "array", items: TEXT } });

export interface ToRead {
  prd: string;
  /** Those that a run would build. */
  slices: Slice[];
  prompt: string;
}

export interface Foreseen {
  questions: { slice?: string; text: string }[];
  /** The ids of the slices that look built already. */
  built: string[];
}

/** A string says why there is no verdict. */
type OnRead = (item: ToRead, verdict: Foreseen | string, usage: Reply["usage"]) => void;

function foreseenIn({ result, summary, answer }: Reply, { prd, slices }: ToRead, folder: string): Foreseen | string {
  const fit = (text: string) => shortened(forOthers(text, { folder }), LONGEST_QUESTION);
  if (result === "limit") return "The usage limit is reached.";
  if (result !== "done") return fit(summary) || "It was stopped.";
  const asked = at(answer, "questions");
  if (!Array.isArray(asked) || !asked.every((item) => textAt(item, "text")?.trim()))
    return 'It gave no list of "questions", each with a "text".';
  const idOf = (named: unknown) => slices.find(({ id }) => sameId(id, String(named)))?.id;
  // A PRD that is its own slice has none to name.
  const isOwnSlice = slices.length === 1 && slices[0]?.id === prd;
  return {
    questions: asked.slice(0, MOST_QUESTIONS).map((item) => ({
      slice: isOwnSlice ? undefined : idOf(at(item, "slice")),
      text: fit(textAt(item, "text") ?? ""),
    })),
    built: [...new Set(listAt(answer, "built").flatMap((named) => idOf(named) ?? []))],
  };
}

interface AskTerms {
  settings: LocalSettings;
  ports: RehearsalPorts;
  /** The tip of the base. */
  commit: string;
  /** In dollars, for one PRD. */
  budget?: number;
}

async function readOne(origin: Clone, item: ToRead, folder: string, { settings, ports, commit, budget }: AskTerms) {
  const { signal } = ports;
  const reader = readerOf(settings);
  const clone = origin.copyTo(folder);
  try {
    await checkOut(clone, "base", commit, signal);
    // Sessions that share a package cache must take turns, and this one installs nothing.
    const own = { settings, ports: { ...ports, cache: join(folder, "cache") }, log: { detail() {} } };
    const sandbox = await sandboxOn(clone, own, !Array.isArray(reader));
    const agent = agentFor(reader);
    const prompt = `${item.prompt}\n\n${agent.howToAnswer}\n`;
    const limits = { budget, overage: settings.overage, timeout: timeoutOf(settings, "turn"), signal };
    return await agent.turn({ sandbox, prompt, prd: item.prd, task: "ask", form: FORM, ...limits, log() {} });
  } finally {
    await removeCheckout(folder);
  }
}

/** Calls `onRead` for each as it ends. */
export async function readPrds(items: ToRead[], reading: AskTerms, onRead: OnRead): Promise<void> {
  const { folder, repo, signal } = reading.ports;
  const origin = await makeClone(repo, join(folder, "origin"), signal);
  // afk's own sandbox, in which a command runs, takes one at a time.
  const limit = pLimit(Array.isArray(readerOf(reading.settings)) ? 1 : AT_ONCE);
  const ended = await Promise.allSettled(
    items.map((item, index) =>
      limit(async () => {
        signal?.throwIfAborted();
        const reply = await readOne(origin, item, join(folder, String(index)), reading);
        signal?.throwIfAborted();
        onRead(item, foreseenIn(reply, item, folder), reply.usage);
      }),
    ),
  );
  for (const each of ended) if (each.status === "rejected") throw each.reason;
}
