// As much of fetch's Response as afk reads. Node's own takes longer to make than all the rest of an answer.
import { Readable } from "node:stream";

export class Reply {
  /** The names of `headers` are in lower case. */
  constructor(content, { status = 200, headers = {} } = {}) {
    Object.assign(this, {
      content: content ?? "",
      status,
      ok: status < 300,
      headers: new Map(Object.entries(headers)),
    });
  }

  static json(value, { status, headers } = {}) {
    return new Reply(JSON.stringify(value), { status, headers: { "content-type": "application/json", ...headers } });
  }

  async text() {
    return this.content;
  }

  get body() {
    return Readable.from(Buffer.from(this.content));
  }
}
