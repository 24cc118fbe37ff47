// Readers for JSON that another program wrote, where any part may be missing or of another type.
import { quietly } from "./quietly.ts";

export const parseJson = (source: string): unknown => quietly(() => JSON.parse(source));

export const at = (value: unknown, ...path: (string | number)[]): unknown =>
  path.reduce((parent, key) => (parent as Record<string, unknown> | null | undefined)?.[key], value);

/** An empty text counts as missing, since some services write "" for a field that is not set. */
export function textAt(value: unknown, ...path: (string | number)[]): string | undefined {
  const found = at(value, ...path);
  return typeof found === "string" && found !== "" ? found : undefined;
}

export function listAt(value: unknown, ...path: (string | number)[]): unknown[] {
  const found = at(value, ...path);
  return Array.isArray(found) ? found : [];
}

export const entriesOf = (value: unknown): [string, unknown][] =>
  typeof value === "object" && value !== null ? Object.entries(value) : [];

/** A message's content, which is a string or a list of text blocks. */
export const contentOf = (message: unknown): string | undefined =>
  textAt(message, "content") ??
  (listAt(message, "content")
    .flatMap((block) => textAt(block, "text") ?? [])
    .join("\n") ||
    undefined);
