import { setFlagsFromString } from "node:v8";

/** Smaller jobs for the JIT compiler, and a young heap that reaches its full size at once. */
const FLAGS = ["--max-inlined-bytecode-size-cumulative=250", "--no-use-osr", "--semi-space-growth-factor=16"];

/**
 * Reading a large tracker is over before V8's default settings pay off. Flags differ between versions of V8, so only
 * the Node on which these were measured gets them.
 */
export function shortenWarmUp(): void {
  if (process.versions.node.startsWith("20.")) for (const flag of FLAGS) setFlagsFromString(flag);
}
