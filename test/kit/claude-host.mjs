// The test's side of the stand-in `claude`: how it behaves, what it saw, and its line to the service.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

export class ClaudeHost {
  /** Each start of a session, as { args, cwd, pid }. */
  launches = [];
  turns = 0;
  /** How long each call takes, in milliseconds. */
  delay = 0;
  #behaviour = {};
  #next = [];
  #server;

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
    this.#behaviour = behaviour;
  }

  /** Behaviours for the coming turns, one each. */
  nextTurns(...behaviours) {
    this.#next.push(...behaviours);
  }

  async #answer(topic, input) {
    if (topic === "/launch") this.launches.push(input);
    if (topic === "/turn") this.turns++;
    if (topic !== "/call") return { ...this.#behaviour, ...(topic === "/turn" && this.#next.shift()) };
    await sleep(this.delay);
    return this.service.transport(input).catch((error) => ({ error: error.message }));
  }

  async start() {
    this.#server = createServer(async (request, response) => {
      const input = await json(request).catch(() => undefined);
      response.end(input && JSON.stringify(await this.#answer(request.url, input)));
    });
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
    return this;
  }

  stop() {
    this.#server?.close();
    this.#server?.closeAllConnections();
  }
}
