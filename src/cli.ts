#!/usr/bin/env node
import { complete } from "./cli/complete.ts";
import { parse } from "./cli/parse.ts";
import { diagnosticsOf, stacksOf } from "./core/diagnostics.ts";
import { takeSignals } from "./core/signals.ts";
import { renderDiagnostics } from "./views/diagnostics.ts";
import { drain, print, printAside } from "./views/terminal.ts";

// Exits are explicit: the lock and a waiting `claude` are let go on the process's "exit" event.
async function exit(code: number): Promise<never> {
  const failure = await drain();
  if (failure) printAside(renderDiagnostics([{ summary: "Cannot write the output", output: failure.message }]));
  process.exit(failure ? 1 : code);
}

function report(error: unknown): 1 {
  printAside(renderDiagnostics(diagnosticsOf(error)));
  if (process.env.AFK_DEBUG) printAside(stacksOf(error).flatMap((stack) => stack.split("\n")));
  return 1;
}

async function main(): Promise<number> {
  const args = process.argv.slice(2);
  if (args[0] === "--get-yargs-completions") {
    print(complete(args.slice(1), process.env.SHELL));
    return 0;
  }
  const request = parse(args);
  if ("run" in request) return request.run();
  print(request.text.split("\n"));
  return 0;
}

takeSignals(() => {
  printAside(["", "Interrupted. Run the command again to carry on."]);
  process.exit(1);
});
process.on("uncaughtException", (error) => process.exit(report(error)));

main().catch(report).then(exit);
