// claude reports a turn's cost only at its end. Until then, the usage is worked out from its messages.
import { at, listAt, textAt } from "../../../core/json.ts";
import { estimateOf } from "../../budget.ts";
import type { AgentUsage } from "../agent.ts";

const CHARACTERS_A_TOKEN = 4;

/** Takes each `assistant` event's message, and gives the usage of all so far. */
export function usageCounter(): (message: unknown) => Required<Pick<AgentUsage, "tokens" | "dollars">> {
  const sum = { input: 0, cached: 0, output: 0 };
  const seen = new Set<string | undefined>();

  return (message) => {
    const count = (key: string) => Number(at(message, "usage", key)) || 0;
    const id = textAt(message, "id");
    // Each part of a message is an event, with the usage as it was when the message began.
    if (!seen.has(id)) {
      sum.input += count("input_tokens") + count("cache_creation_input_tokens");
      sum.cached += count("cache_read_input_tokens");
      sum.output += count("output_tokens");
    }
    seen.add(id);
    sum.output += Math.floor(JSON.stringify(listAt(message, "content")).length / CHARACTERS_A_TOKEN);
    return { tokens: sum.input + sum.cached + sum.output, dollars: estimateOf(sum) };
  };
}
