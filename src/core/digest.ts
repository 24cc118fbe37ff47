import { createHash } from "node:crypto";

/** A short name for any text, fit for a file or a variable. */
export const digest = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 16);
