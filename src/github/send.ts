// One HTTP request of octokit's, with its reply read whole.
import nodeFetch, { Response } from "node-fetch";
import { parseJson } from "../core/json.ts";
import { TIMEOUT_SECONDS } from "./errors.ts";

/** The names of headers are in lower case, here and in the reply. */
interface HttpRequest {
  method: string;
  headers: Record<string, string>;
  body?: string;
}

interface HttpReply {
  status: number;
  headers: Record<string, string>;
  text: string;
}

export type Send = (url: string, request: HttpRequest) => Promise<HttpReply>;

/**
 * octokit has no time limit, and passes off a body that breaks or is not JSON as data. So the body is read here.
 *
 * Node's own fetch compiles an HTTP parser in each process. That takes a tenth of a second of CPU time and leaves
 * 10 MB behind, whose page tables are then copied whenever afk starts a program. node-fetch uses the built-in parser.
 */
export const sender =
  (send: typeof fetch | typeof nodeFetch = nodeFetch): Send =>
  async (url, request) => {
    const signal = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
    try {
      const response = await send(url, { ...request, signal });
      const [headers, text] = [Object.fromEntries(response.headers), await response.text()];
      const isJson = /json/.test(headers["content-type"] ?? "") && parseJson(text) instanceof Object;
      if (response.ok && response.status !== 204 && !isJson) throw new Error("The reply is not JSON.");
      return { status: response.status, headers, text };
    } catch (error) {
      // node-fetch does not say that it was the time limit which ended a request.
      throw signal.aborted ? signal.reason : error;
    }
  };

/** The form in which octokit takes a `Send`. Its paging reads the URL back from the response. */
export const asFetch = (send: Send) => async (url: string, request: HttpRequest) => {
  const { text, ...init } = await send(url, request);
  return Object.defineProperty(new Response(text || null, init), "url", { value: url });
};
