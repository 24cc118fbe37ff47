import { at, listAt, textAt } from "../../core/json.ts";
import { printable } from "../../core/text.ts";
import type { Ended } from "../process/program.ts";
import { lengthOf } from "../timeouts.ts";
import type { AgentSession, AgentUsage, Turn, TurnResult, Verdict } from "./agent.ts";
import { record, TEXT } from "./forms.ts";

const RESULTS = ["done", "already-done", "blocked"] as const;
const LONGEST_SUMMARY = 8000;
const LONGEST = { title: 200, description: 10_000 };

const optional = (type: string, description: string) => ({ type: [type, "null"], description });
const REPLY = record({ id: TEXT, text: TEXT });
const FIELDS = {
  result: { type: "string", enum: RESULTS },
  summary: { type: "string", description: "What you did. For blocked, the question that a person must answer." },
  title: optional("string", "The subject of your commit."),
  description: optional("string", "Only where the prompt asks for it: the pull request's description."),
  replies: { ...optional("array", "Only where the prompt has review threads: a reply to each."), items: REPLY },
  left: { ...optional("array", "Only where the prompt asks for it: the boxes that you did not do."), items: TEXT },
};

/** codex takes only a schema that `requiresAll`, and gives null for a field that it leaves out. */
export function schemaOf({ form }: Pick<Turn, "form">, requiresAll = false): string {
  const required = requiresAll ? Object.keys(FIELDS) : ["result", "summary"];
  return JSON.stringify(form ?? { type: "object", additionalProperties: false, required, properties: FIELDS });
}

const plain = (text: string, longest = LONGEST_SUMMARY): string =>
  text.slice(0, longest).replaceAll("\t", "    ").split(/\r?\n/).map(printable).join("\n").trim();

export const verdict = (result: TurnResult, summary = ""): Verdict => ({ result, summary: plain(summary) });

/** What an agent answered, if it is a verdict. */
export function verdictIn(answer: unknown, { form }: Pick<Turn, "form"> = {}): Verdict | undefined {
  if (form) return answer && typeof answer === "object" ? { ...verdict("done"), answer } : undefined;
  const result = RESULTS.find((each) => each === textAt(answer, "result"));
  if (!result) return undefined;
  const text = (key: keyof typeof LONGEST) => plain(textAt(answer, key) ?? "", LONGEST[key]) || undefined;
  const replies = listAt(answer, "replies").flatMap((reply) => {
    const words = plain(textAt(reply, "text") ?? "");
    return words ? { id: String(at(reply, "id")), text: words } : [];
  });
  const left = [at(answer, "left") ?? []].flat().map(String).filter(Boolean);
  return {
    ...verdict(result, textAt(answer, "summary")),
    title: text("title"),
    description: text("description"),
    replies: replies.length > 0 ? replies : undefined,
    left: left.length > 0 ? left : undefined,
  };
}

/** For an agent that afk ended. */
export function stopped({ how }: Ended, { timeout }: Pick<Turn, "timeout">): Verdict | undefined {
  if (how === "exited") return undefined;
  return how === "aborted"
    ? verdict("aborted")
    : verdict("timeout", `The agent did not finish within ${lengthOf(timeout)}, and was ended.`);
}

export function noVerdict({ code, tail }: Ended): Verdict {
  const ending = code === null ? "was killed" : `exited with ${code}`;
  return verdict("failed", `The agent ${ending} and gave no verdict.\n${tail.slice(-2000)}`);
}

/** A request that is refused for its size or its words is the task's own trouble. */
const ABOUT_THE_TASK = /too (?:long|large)|context.(?:length|window)|polic|flagged|content.filter/i;

/**
 * Whether an HTTP error would meet any task. A 400 does so only where the session has had no answer yet: later, it is
 * about something that the agent has read.
 */
export const refusesAnyTask = (status: number, message: string, wasAnswered: boolean): boolean =>
  status >= 400 && status < 500 && status !== 413 && !ABOUT_THE_TASK.test(message) && (status !== 400 || !wasAnswered);

/** Agents report the usage of a whole session, and a reply has that of one turn. */
export function usageSince(before: AgentSession | undefined, total: AgentUsage): AgentUsage {
  const added = (key: keyof AgentUsage) => {
    const [was, is] = [before?.[key] ?? 0, total[key]];
    return is === undefined || is < was ? is : is - was;
  };
  return { tokens: added("tokens"), dollars: added("dollars"), estimate: added("estimate") };
}
