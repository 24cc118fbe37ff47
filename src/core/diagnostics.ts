import type { Diagnostic } from "../generated/schemas.ts";
import { systemProblem } from "./system-errors.ts";

/** The error that each diagnostic first came from, however often it has been gathered and thrown again since. */
const origins = new WeakMap<Diagnostic, unknown>();

/** A refusal or failure that is shown to the user as it stands, with no stack trace. */
export class AfkError extends Error {
  readonly diagnostics: [Diagnostic, ...Diagnostic[]];

  constructor(first: Diagnostic, ...more: Diagnostic[]) {
    super(first.summary);
    this.diagnostics = [first, ...more];
  }

  /** Keeps the error that this one explains, for `AFK_DEBUG`. */
  causedBy(error: unknown): this {
    this.cause = error;
    return this;
  }
}

/** A failure that every later PRD would meet too, so an apply stops at it. */
export class Outage extends AfkError {}

const unexpected = (error: unknown): Diagnostic => ({
  summary: "Unexpected failure",
  output: error instanceof Error ? error.message : String(error),
  fix: "This is probably a fault in afk. To see where it happened, run the command again with AFK_DEBUG=1.",
});

export function diagnosticsOf(error: unknown): [Diagnostic, ...Diagnostic[]] {
  const diagnostics: [Diagnostic, ...Diagnostic[]] =
    error instanceof AfkError ? error.diagnostics : [systemProblem(error) ?? unexpected(error)];
  for (const each of diagnostics) if (!origins.has(each)) origins.set(each, error);
  return diagnostics;
}

/** The stack of each failure behind this error, where it first happened, and then those of its causes. */
export function stacksOf(error: unknown): string[] {
  const errors = new Set(diagnosticsOf(error).map((each) => origins.get(each)));
  if (error instanceof Error && error.cause) errors.add(error);
  // A set's loop also visits what is added during it.
  for (const each of errors) {
    if (!(each instanceof Error) || !each.cause) continue;
    errors.add(each.cause);
    if (each.cause instanceof AfkError) for (const one of diagnosticsOf(each.cause)) errors.add(origins.get(one));
  }
  return [...errors].flatMap((each) => (each instanceof Error && each.stack) || []);
}

export function refuseIfAny([first, ...more]: Diagnostic[]): void {
  if (first) throw new AfkError(first, ...more);
}

const general = new WeakSet<Diagnostic>();

/** Marks a failure whose detail is only an example, such as the request that met a failing server. */
export function toldOnce(diagnostic: Diagnostic): Diagnostic {
  general.add(diagnostic);
  return diagnostic;
}

/** One failure, such as an unreachable origin, reaches several readers, and is told once. */
export const distinct = (diagnostics: Diagnostic[]): Diagnostic[] => [
  ...new Map(diagnostics.map((each) => [general.has(each) ? each.summary : JSON.stringify(each), each])).values(),
];

/** Like `Promise.all`, but it waits for all and throws every failure together. */
export async function gather<T extends readonly unknown[] | []>(
  work: T,
): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
  const settled: PromiseSettledResult<unknown>[] = await Promise.allSettled<readonly unknown[]>(work);
  refuseIfAny(distinct(settled.flatMap((each) => (each.status === "rejected" ? diagnosticsOf(each.reason) : []))));
  return Promise.all(work);
}
