import type { Diagnostic } from "../generated/schemas.ts";

/** A refusal or failure that is shown to the user as it stands, with no stack trace. */
export class AfkError extends Error {
  readonly diagnostics: [Diagnostic, ...Diagnostic[]];

  constructor(first: Diagnostic, ...more: Diagnostic[]) {
    super(first.summary);
    this.diagnostics = [first, ...more];
  }
}

/** A failure that every later PRD would meet too, so an apply stops at it. */
export class Outage extends AfkError {}

export function diagnosticsOf(error: unknown): [Diagnostic, ...Diagnostic[]] {
  if (error instanceof AfkError) return error.diagnostics;
  return [{ summary: "Unexpected failure", output: error instanceof Error ? error.message : String(error) }];
}

export function refuseIfAny([first, ...more]: Diagnostic[]): void {
  if (first) throw new AfkError(first, ...more);
}

/** One failure, such as an unreachable origin, reaches several readers, and is told once. */
export const distinct = (diagnostics: Diagnostic[]): Diagnostic[] => [
  ...new Map(diagnostics.map((each) => [JSON.stringify(each), each])).values(),
];

/** Like `Promise.all`, but it waits for all and throws every failure together. */
export async function gather<T extends readonly unknown[] | []>(
  work: T,
): Promise<{ -readonly [K in keyof T]: Awaited<T[K]> }> {
  const settled: PromiseSettledResult<unknown>[] = await Promise.allSettled<readonly unknown[]>(work);
  refuseIfAny(distinct(settled.flatMap((each) => (each.status === "rejected" ? diagnosticsOf(each.reason) : []))));
  return Promise.all(work);
}
