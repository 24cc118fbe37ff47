// A scripted model on loopback for the real `claude` (Messages API) and `codex` (Responses API).
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** What every reply counts as. */
export const USAGE = { input_tokens: 1000, output_tokens: 50 };

function* messageEvents(parts, serial, model) {
  const usage = { ...USAGE, output_tokens: 0 };
  yield [
    "message_start",
    { message: { id: `msg_${serial}`, type: "message", role: "assistant", model, content: [], usage } },
  ];
  for (const [index, { tool, input, text }] of parts.entries()) {
    const [start, delta] = tool
      ? [
          { type: "tool_use", id: `toolu_${serial}_${index}`, name: tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(input) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text },
        ];
    yield ["content_block_start", { index, content_block: start }];
    yield ["content_block_delta", { index, delta }];
    yield ["content_block_stop", { index }];
  }
  const reason = parts.some((part) => part.tool) ? "tool_use" : "end_turn";
  yield ["message_delta", { delta: { stop_reason: reason }, usage: { output_tokens: USAGE.output_tokens } }];
  yield ["message_stop", {}];
}

function* responseEvents(parts, serial) {
  const id = `resp_${serial}`;
  yield ["response.created", { response: { id } }];
  for (const [index, { tool, input, text }] of parts.entries()) {
    const item = tool
      ? { type: "function_call", call_id: `call_${serial}_${index}`, name: tool, arguments: JSON.stringify(input) }
      : { type: "message", id: `msg_${serial}_${index}`, role: "assistant", content: [{ type: "output_text", text }] };
    yield ["response.output_item.done", { item }];
  }
  const usage = { ...USAGE, total_tokens: USAGE.input_tokens + USAGE.output_tokens };
  yield ["response.completed", { response: { id, usage } }];
}

const STREAMS = { "/v1/messages": messageEvents, "/v1/responses": responseEvents };

/**
 * `script(body)` answers each request, at once or with a promise. An answer is `{ text }`, `{ tool, input }`, a list of
 * those for one turn, or `{ status, error }` for a refusal. It, or the first of a list, may have `headers`.
 */
export async function startModel(script) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const stream = STREAMS[new URL(request.url, "http://model").pathname];
    if (!stream || request.method !== "POST") return void response.writeHead(404).end();
    const body = await json(request);
    const serial = requests.push(body);
    const parts = [await script(body)].flat();
    const { status = 200, headers, error } = parts[0];
    response.writeHead(status, { "content-type": error ? "application/json" : "text/event-stream", ...headers });
    if (error) response.write(JSON.stringify({ type: "error", error }));
    else
      for (const [type, data] of stream(parts, serial, body.model))
        response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  return {
    url,
    requests,
    /** The environment that points claude here. */
    claudeEnv: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "hush-made-up-key" },
    /** The config.toml that points codex here. */
    codexConfig: [
      'model_provider = "script"',
      'model = "script"',
      "analytics.enabled = false",
      `model_providers.script = { name = "script", wire_api = "responses", base_url = "${url}/v1", request_max_retries = 0, stream_max_retries = 0 }`,
      "",
    ].join("\n"),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
