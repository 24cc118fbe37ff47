// A reply is checked as it is read, so that a proxy's or another server's JSON ends in a message that says so.
import { AfkError } from "../core/diagnostics.ts";
import { type Access, oddReply, ReplyFault } from "./errors.ts";

export const FULL_PAGES = { per_page: 100 };

function expected<T>(value: T, isRight: boolean, kind: string): T {
  if (isRight) return value;
  throw new ReplyFault(`Expected ${kind}, and got ${JSON.stringify(value) ?? "nothing"}.`);
}

export const asText = (value: unknown): string => expected(value as string, typeof value === "string", "text");

export const asNumber = (value: unknown): number => expected(value as number, Number.isInteger(value), "a number");

export const asTime = (value: unknown): number =>
  Date.parse(expected(asText(value), !Number.isNaN(Date.parse(asText(value))), "a time"));

/** Runs a request and the reading of its reply. `what` is for the message, such as "the issues". */
export async function understand<T>(access: Access, what: string, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    throw error instanceof AfkError ? error : oddReply(access, what, error);
  }
}

/** 100,000 items. A listing that goes on past that leads in a circle. */
const MOST_PAGES = 1000;

/** The items of a listing, up to the page that holds one for which `isPast` is true, or that brings them to `most`. */
export async function readPages<T>(
  pages: AsyncIterable<{ data: T[] }>,
  { isPast = () => false, most = Infinity }: { isPast?: (item: T) => boolean; most?: number } = {},
): Promise<T[]> {
  const items: T[] = [];
  let read = 0;
  for await (const { data } of pages) {
    const page = expected(data, Array.isArray(data), "a list");
    items.push(...page.filter((item) => !isPast(item)));
    if (page.length === 0 || page.some(isPast) || items.length >= most) break;
    if (++read === MOST_PAGES) throw new ReplyFault(`The listing has no end after ${MOST_PAGES} pages.`);
  }
  return items;
}
