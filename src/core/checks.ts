import type { Check, Diagnostic } from "../generated/schemas.ts";
import { diagnosticsOf } from "./diagnostics.ts";

/** A pre-flight check that fails where there are problems. With undefined, it is skipped. */
export const checkOf = (name: string, problems: Diagnostic[] | undefined): Check => ({
  name,
  result: !problems ? "skipped" : problems.length > 0 ? "failed" : "passed",
  problems: problems ?? [],
});

/** A pre-flight check that fails with whatever `test` throws. With no `test`, it is skipped. */
export async function checkThat(name: string, test: (() => unknown) | undefined): Promise<Check> {
  try {
    await test?.();
    return checkOf(name, test && []);
  } catch (error) {
    return checkOf(name, diagnosticsOf(error));
  }
}

/** What `find` returns, or else what it throws. */
export function problemsOf(find: () => Diagnostic[]): Diagnostic[] {
  try {
    return find();
  } catch (error) {
    return diagnosticsOf(error);
  }
}
