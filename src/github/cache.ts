// Conditional requests. GitHub is asked every time, but an answer of "not modified" costs none of the rate limit.

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { textOf } from "../core/folders.ts";
import { listAt, parseJson, textAt } from "../core/json.ts";
import { once } from "../core/memo.ts";
import { quietly } from "../core/quietly.ts";
import { DAY } from "../core/time.ts";
import { FULL_PAGES } from "./replies.ts";
import type { Send } from "./send.ts";

const MOST_BYTES = 100 * 2 ** 20;
const LONGEST_UNUSED = 30 * DAY;
const DISK_BLOCK = 4096;

/** Drops what was used longest ago, down to half the limit. Returns the bytes that may still be written. */
function makeRoom(folder: string): number {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const files = readdirSync(folder).flatMap((name) => {
    const stats = statSync(join(folder, name), { throwIfNoEntry: false });
    return stats ? [{ name, size: stats.size + DISK_BLOCK, usedAt: stats.mtimeMs }] : [];
  });
  files.sort((a, b) => b.usedAt - a.usedAt);
  const newest = files[0]?.usedAt ?? 0;
  let kept = 0;
  for (const { name, size, usedAt } of files) {
    if (kept + size <= MOST_BYTES / 2 && newest - usedAt < LONGEST_UNUSED) kept += size;
    else rmSync(join(folder, name), { force: true });
  }
  return MOST_BYTES - kept;
}

/** A full last page keeps its ETag when a page is added after it, so a cached copy would lack the link to the new one. */
function isFullLastPage(text: string, link: string): boolean {
  if (link.includes('rel="next"')) return false;
  const json = parseJson(text);
  return [listAt(json), listAt(json, "check_runs")].some(({ length }) => length >= FULL_PAGES.per_page);
}

/** The cache only saves requests, so a folder that cannot be used is no failure. */
export function conditional(send: Send, folder: string): Send {
  const room = once(() => quietly(() => makeRoom(folder)) ?? 0);
  let written = 0;

  return async (url, request) => {
    if (request.method !== "GET") return send(url, request);
    // The token is part of the name, so one token is never shown what another has read.
    const name = createHash("sha256").update(`${request.headers.authorization} ${url}`).digest("hex");
    const file = join(folder, name);
    const stored = parseJson(textOf(file));
    const [known, body] = [textAt(stored, "etag"), textAt(stored, "body")];
    const headers = { ...request.headers, ...(known && body && { "if-none-match": known }) };

    const reply = await send(url, { ...request, headers });
    if (reply.status === 304 && body) {
      quietly(() => utimesSync(file, new Date(), new Date()));
      const replayed = { "content-type": "application/json", link: textAt(stored, "link") ?? "" };
      return { status: 200, headers: { ...reply.headers, ...replayed }, text: body };
    }
    const { etag, link = "" } = reply.headers;
    if (reply.status !== 200 || !etag) return reply;

    const entry = JSON.stringify({ etag, link, body: reply.text });
    written += Buffer.byteLength(entry) + DISK_BLOCK;
    if (written <= room() && !isFullLastPage(reply.text, link))
      quietly(() => writeFileAtomic.sync(file, entry, { mode: 0o600, fsync: false }));
    return reply;
  };
}
