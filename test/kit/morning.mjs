// Nights of the local runner as the ledger, origin and GitHub hold them afterwards, written with no run taking place.
import { entryText, markdownId, NIGHT, REPO_URL, SLOTS } from "./fixtures.mjs";
import { settingsFile } from "./local-files.mjs";
import { iso } from "./service.mjs";

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;

export const LOCAL = { "afk.yaml": settingsFile({ tracker: "markdown" }) };
export const slices = (count) => Array(count).fill({});
const refs = (from, to) => Array.from({ length: to - from + 1 }, (_, n) => `#0${from + n}`).join(", ") || "-";

/** Pushes the run's branch and opens its PR. Returns the fields that its entry then has. */
export function deliver(w, id, number, options = {}) {
  const { files = { [`src/${id}.txt`]: "Work\n" }, message = `Build ${id}`, base = w.branch, ...pull } = options;
  const branch = `feature/${id}-work`;
  w.originGit("branch", branch, base);
  w.elsewhere(branch, message, ({ write }) => write(files));
  if (number) w.github.pull(number, `PRD ${id}`, { branch, base, checks: ["success"], ...pull });
  return number ? { pr: `${REPO_URL}/pull/${number}`, checked: w.originGit("rev-parse", branch) } : {};
}

/** The ledger files of one night. A run is `{ id, minutes }` and its entry's fields, and takes the next slot. */
export function nightFiles(runs, daysAgo = 0) {
  const night = iso(Date.parse(NIGHT) - daysAgo * DAY).slice(0, 10);
  const booked = runs.map(({ id, minutes, ...fields }, index) => {
    const start = Date.parse(SLOTS[index]) - daysAgo * DAY;
    const times = minutes && { started: iso(start), "run-ts": iso(start + minutes * MINUTE) };
    const trigger = `local_${`${daysAgo}f${index}`.padStart(16, "0")}`;
    return { id, trigger, slot: iso(start), branch: `feature/${id}-work`, todo: "-", ...times, ...fields };
  });
  const rows = booked.map(({ id, slot, trigger }) => `${id} · Feature · ${slot} · ${trigger}\n`);
  return {
    [`${night}/_scheduled.md`]: rows.join(""),
    ...Object.fromEntries(booked.map((run) => [`${night}/${run.id}.md`, entryText(run)])),
  };
}

export const success = (closed = 1) => ({ claim: "done", outcome: "success", "slices-closed": refs(1, closed) });

export const QUESTION = "Which country's rate applies: billing or shipping?";

export const SHOP = [
  { number: 12, title: "Gift cards at checkout", slices: slices(5) },
  { number: 15, title: "Back-in-stock alerts", slices: slices(3) },
  { number: 17, title: "VAT on invoices", slices: slices(4) },
  { number: 21, title: "Export orders as CSV", slices: slices(2) },
  { number: 24, title: "Serve images from CDN", slices: slices(2) },
  { number: 28, title: "Saved carts", slices: slices(3) },
];

/** For a world of SHOP: two PRs to merge, one red, one that conflicts, a question, and a run that was missed. */
export function mixedNight(w) {
  const routes = (text) => ({ files: { "routes.txt": text } });
  const red = { checks: [{ name: "e2e", conclusion: "failure" }] };
  const asks = {
    ...{ claim: "tracking", outcome: "halt-3d", cause: "question", "slices-closed": refs(1, 2) },
    ...{ "slices-needs-info": "#03", "slices-left": refs(3, 4), rca: `|\n  Slice 03 asks: ${QUESTION}` },
    questions: JSON.stringify([{ slice: "03", question: QUESTION }]),
  };
  return nightFiles([
    { id: "012", minutes: 41, dollars: 3.1, tokens: 912_000, ...success(5), ...deliver(w, "012", 500, routes("a")) },
    { id: "015", minutes: 68, dollars: 4.45, tokens: 1_340_000, ...success(3), ...deliver(w, "015", 501, red) },
    { id: "017", minutes: 33, dollars: 2.2, tokens: 655_000, ...asks, ...deliver(w, "017", 502, { draft: true }) },
    { id: "021", minutes: 12, dollars: 0.8, tokens: 240_000, ...success(2), ...deliver(w, "021", 503) },
    { id: "024", minutes: 27, dollars: 1.9, tokens: 570_000, ...success(2), ...deliver(w, "024", 504, routes("b")) },
    { id: "028", claim: "tracking", missed: "The machine slept from 05:10." },
  ]);
}

/** So many reconciled nights of six runs before NIGHT. Of ten runs, seven are merged, one closed, one halts, one is missed. */
export function pastNights(w, nights) {
  const { now } = w;
  const files = {};
  for (let daysAgo = nights; daysAgo > 0; daysAgo--) {
    w.now = iso(Date.parse(SLOTS[5]) - daysAgo * DAY);
    const runs = SLOTS.map((_, index) => {
      const number = 1000 + (nights - daysAgo) * SLOTS.length + index;
      const run = { id: markdownId(number), reconciled: w.now.slice(0, 10) };
      if (number % 10 === 9) return { ...run, claim: "tracking", missed: `The machine slept from 0${index}:10.` };
      Object.assign(run, { minutes: 30, dollars: 2, tokens: 500_000 });
      if (number % 10 === 8) return { ...run, claim: "tracking", outcome: "halt-3a", cause: "budget" };
      w.github.pull(number, `PRD ${run.id}`, {
        branch: `feature/${run.id}-work`,
        state: "closed",
        merged: number % 10 < 7,
      });
      return { ...run, ...success(), pr: `${REPO_URL}/pull/${number}` };
    });
    Object.assign(files, nightFiles(runs, daysAgo));
  }
  w.now = now;
  return files;
}
