// The test's side of the stand-in `claude`: how it behaves, what it saw, and its line to the service.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { serveClaude } from "./claude.mjs";

export class ClaudeHost {
  /** Each start of a session, as { args, cwd }, or for the real claude as { args, pid }. */
  launches = [];
  turns = 0;
  /** How long each call takes, in milliseconds. */
  delay = 0;
  behaviour = {};
  #next = [];
  #server;
  #sockets = [];

  constructor(service) {
    this.service = service;
  }

  /**
   * Sets how it behaves from now on. With no argument it is sound again.
   * - `signedOut`, `noTool`, `noHooks`, `denyRule`, `managedMcp`: the state of the installation.
   * - `usage`: the account's `rate_limits`.
   * - `modelError`: such as "rate_limit". `lateError` comes after the call instead.
   * - `calls`: how often the model calls the tool in a turn. By default, as often as it is asked to.
   * - `askWith`: more fields of the permission request, for the action `askOn` or for all.
   * - `rewrite`: an input that another hook puts in place of afk's.
   * - `exitAt`, `hangAt`: "start", "turn", "call" (made, but not answered) or "reply".
   * - `chatter`: it talks forever. `noise`: it mixes in lines and results that are not for afk.
   */
  behave(behaviour = {}) {
    this.behaviour = behaviour;
  }

  /** Behaviours for the coming turns, one each. */
  nextTurns(...behaviours) {
    this.#next.push(...behaviours);
  }

  nextTurn() {
    this.turns++;
    return { ...this.behaviour, ...this.#next.shift() };
  }

  async call(input) {
    await sleep(this.delay);
    return this.service.transport(input).catch((error) => ({ error: error.message }));
  }

  async start() {
    // claude-adapter.mjs posts its launch and its calls.
    this.#server = createServer(async (request, response) => {
      const input = await json(request).catch(() => undefined);
      response.end(
        input && JSON.stringify(request.url === "/call" ? await this.call(input) : this.launches.push(input)),
      );
    });
    this.#server.on("upgrade", (_request, socket, head) => {
      this.#sockets.push(socket.on("error", () => {}));
      socket.unshift(head);
      serveClaude(this, socket);
    });
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
    return this;
  }

  stop() {
    this.#server?.close();
    this.#server?.closeAllConnections();
    for (const socket of this.#sockets) socket.destroy();
  }
}
