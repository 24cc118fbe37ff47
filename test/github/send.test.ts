import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { sender } from "../../src/github/send.ts";

const JSON_TYPE = { "content-type": "application/json" };
const GET = { method: "GET", headers: {} };

/** The URL of a server that answers so. */
async function serve(answer) {
  const server = createServer(answer);
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

test("a write follows a renamed repo with its token and its body, and a packed reply is unpacked", async () => {
  const url = await serve(async (request, response) => {
    if (request.url === "/old") return response.writeHead(307, { location: "/new" }).end();
    const seen = [request.method, request.headers.authorization, Buffer.concat(await request.toArray()).toString()];
    response.writeHead(201, { ...JSON_TYPE, "content-encoding": "gzip" }).end(gzipSync(JSON.stringify(seen)));
  });
  const reply = await sender()(`${url}/old`, { method: "POST", headers: { authorization: "token a" }, body: "né" });
  expect([reply.status, JSON.parse(reply.text)]).toEqual([201, ["POST", "token a", "né"]]);
});

test.each([{}, { "content-length": "99" }])("a reply that breaks off is a failure, with %j", async (headers) => {
  const url = await serve((_request, response) =>
    response.writeHead(200, { ...JSON_TYPE, ...headers }).write("[]", () => response.destroy()),
  );
  await expect(sender()(url, GET)).rejects.toThrow(/aborted|premature close/i);
});

test.each(["head", "body"])("a wait for the %s ends at the time limit", async (part) => {
  const limit = new AbortController();
  const timeout = vi.spyOn(AbortSignal, "timeout").mockReturnValue(limit.signal);
  onTestFinished(() => timeout.mockRestore());
  const url = await serve((_request, response) => {
    if (part === "body") response.writeHead(200, JSON_TYPE).write("[");
    setTimeout(() => limit.abort(new DOMException("", "TimeoutError")), 50);
  });
  await expect(sender()(url, GET)).rejects.toMatchObject({ name: "TimeoutError" });
});
