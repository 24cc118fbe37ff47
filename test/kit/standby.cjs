// A process that is one afk after another, since a start of Node costs more than most commands do.
//
// Each command has the process to itself, with its own folder, variables and clock, and with afk's modules run anew.
// A command that gets a signal, or that exits with work still going on, really ends the process.
const http = require("node:http");
const { setClock } = require("./clock.cjs");
const { runBundle } = require("./quick-start.cjs");

const { exit, stdout, stderr } = process;

const listeners = () =>
  [process, stdout, stderr].flatMap((emitter) =>
    emitter.eventNames().flatMap((event) => emitter.listeners(event).map((listener) => ({ emitter, event, listener }))),
  );

/** The pipes that are left when all else is over lead to the test. */
const isAtWork = () => process.getActiveResourcesInfo().some((kind) => kind !== "PipeWrap");

process.on("disconnect", () => exit(1));
process.on("message", ({ cwd, env, execArgv, argv, ending }) => {
  const own = new Set(listeners().map(({ listener }) => listener));
  let wasSignalled = false;
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => (wasSignalled = true));

  function end(code) {
    if (isAtWork()) exit(code);
    process.emit("exit", code);
    for (const { emitter, event, listener } of listeners()) if (!own.has(listener)) emitter.off(event, listener);
    http.globalAgent.destroy();
    process.chdir("/");
    for (const stream of [stdout, stderr]) stream.write(`${ending}${code}\n`);
  }
  // A program that has just ended counts as work until the event loop's next turn.
  process.exit = (code) => (wasSignalled ? exit(code) : setImmediate(end, code));

  process.chdir(cwd);
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  Object.assign(process, { execArgv, argv });
  setClock();
  runBundle();
});
