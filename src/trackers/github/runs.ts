// /afk-worker leaves the ledger alone in GitHub mode, so what became of a booking is read from GitHub.
// afk's own workers keep the ledger, so their entries are left as they are.

import { cutToBytes } from "../../core/text.ts";
import { type Entry, REPORT_BYTES } from "../../model/entry.ts";
import type { Prd } from "../../model/prd.ts";
import type { Pull, Pulls } from "../../model/pull.ts";
import { isOwnComment } from "../comments.ts";
import { isIntegrationPr, likeliestPull } from "../integration-pr.ts";
import { readEach } from "./each.ts";
import type { IssueReader } from "./listing.ts";
import type { Threads } from "./threads.ts";

/** Whether the entry's worker is one of afk's own. */
type KeepsLedger = (entry: Entry) => boolean;

export function withClaims(entries: Entry[], prds: Prd[], now: number, keepsLedger: KeepsLedger): Entry[] {
  const roles = new Map(prds.map(({ id, role }) => [id, role]));
  return entries.map((entry) => {
    if (keepsLedger(entry)) return entry;
    const role = roles.get(entry.id);
    const hasPassed = entry.slot !== undefined && entry.slot <= now;
    // The worker goes by the label, so it may have started although its entry was released.
    const mayHaveStarted = entry.phase === "scheduled" || (entry.phase === "released" && hasPassed);
    if (mayHaveStarted && !entry.reconciled && role === "in-progress") return { ...entry, phase: "working" };
    if (entry.phase !== "scheduled" || entry.reconciled) return entry;
    return hasPassed && role !== "scheduled" ? { ...entry, phase: "handed-back" } : entry;
  });
}

export const deliversIssue = ({ id }: { id: string }, pull: Pull): boolean =>
  isIntegrationPr({ id, issue: Number(id) }, pull, "issue-number");

type BookedRun = Entry & { slot: number };

const isNumber = (id: string): boolean => /^\d+$/.test(id);

const HALT = /\bHalt RCA\b/i;
const HALT_CODE = /\b(?:halt-3[ade]|refusal-1d|coverage-4b)\b/;

async function haltOf(threads: Threads, run: BookedRun, prd: Prd | undefined): Promise<Partial<Entry> | undefined> {
  const halts: { id: string; body: string }[] = [];
  const slices = prd?.slices.filter(({ id, open }) => open && isNumber(id)) ?? [];
  for (const id of new Set([run, ...slices].map(({ id }) => id))) {
    // The first is the worker's. A later one may be a person's reply to it.
    const halt = (await threads.of({ number: Number(id) })).find(
      ({ body, createdAt }) => createdAt >= run.slot && HALT.test(body) && !isOwnComment(body),
    );
    if (halt) halts.push({ id, body: cutToBytes(halt.body, REPORT_BYTES) });
  }
  const rca = halts[0]?.body;
  if (!rca) return undefined;
  const needsInfo = halts.map(({ id }) => id).filter((id) => id !== run.id);
  return { outcome: rca.match(HALT_CODE)?.[0] ?? "halt-3d", rca, rcaPosted: true, needsInfo };
}

interface ResultSources extends IssueReader {
  keepsLedger: KeepsLedger;
  pulls: Pulls;
  now: number;
}

export async function withResults(entries: Entry[], prds: Prd[], sources: ResultSources): Promise<Entry[]> {
  const { issues, threads, keepsLedger, pulls, terminal, now } = sources;
  const runs = entries.filter(
    (entry): entry is BookedRun =>
      isNumber(entry.id) &&
      !keepsLedger(entry) &&
      !entry.outcome &&
      entry.phase !== "broken" &&
      (entry.slot ?? Infinity) <= now,
  );
  const live = runs.filter(({ reconciled }) => !reconciled);
  // A reconciled run matters only while its PR is open. One without its row was cancelled.
  const settled = runs.filter(({ reconciled, listed }) => reconciled && listed);
  const recent = live.length ? await pulls.createdSince(Math.min(...live.map(({ slot }) => slot))) : [];
  const open = settled.length ? await pulls.open() : [];

  function success(run: BookedRun, among: Pull[]): Partial<Entry> | undefined {
    const bookedAgain = (pull: Pull) =>
      entries.some(({ id, slot = 0, listed }) => id === run.id && listed && slot > run.slot && slot <= pull.createdAt);
    // Anybody's title may mention the PRD, so a title alone counts only once a worker has taken the claim.
    const role = prds.find(({ id }) => id === run.id)?.role ?? "closed";
    const isTaken = role === "in-progress" || role === "closed";
    const delivers = (pull: Pull) => deliversIssue(run, isTaken ? pull : { ...pull, title: "" });
    const own = among.filter((pull) => pull.createdAt >= run.slot && delivers(pull) && !bookedAgain(pull));
    const pull = likeliestPull(own);
    return pull && { outcome: "success", pr: pull.url };
  }

  async function resultOf(run: BookedRun): Promise<Partial<Entry> | undefined> {
    const result = success(run, run.reconciled ? open : recent);
    if (result || run.reconciled) return result;
    const prd = prds.find(({ id }) => id === run.id);
    // Anyone may have closed the parent, so that alone is no result.
    return prd || (await issues.get(Number(run.id))) ? haltOf(threads, run, prd) : undefined;
  }

  const ended = new Map<Entry, Entry>();
  await readEach(terminal, "results", [...live, ...settled], async (run) => {
    const result = await resultOf(run);
    if (result) ended.set(run, { ...run, ...result, phase: "ended" });
  });
  return entries.map((entry) => ended.get(entry) ?? entry);
}
