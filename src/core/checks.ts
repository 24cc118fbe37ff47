import type { Check } from "../generated/schemas.ts";
import { diagnosticsOf } from "./diagnostics.ts";

/** A pre-flight check that fails with whatever `test` throws. With no `test`, it is skipped. */
export async function checkThat(name: string, test: (() => unknown) | undefined): Promise<Check> {
  if (!test) return { name, result: "skipped", problems: [] };
  try {
    await test();
    return { name, result: "passed", problems: [] };
  } catch (error) {
    return { name, result: "failed", problems: diagnosticsOf(error) };
  }
}
