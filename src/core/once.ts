import { memo } from "./memo.ts";

/** Makes the value on first use, and keeps it. */
export const once = <T>(make: () => T): (() => T) => memo(make, () => "always");
