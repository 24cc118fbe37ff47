// /afk-worker leaves the ledger alone in GitHub mode, so what became of a booking is read from GitHub.
import type { Terminal } from "../../core/terminal.ts";
import type { Entry } from "../../model/entry.ts";
import type { Prd } from "../../model/prd.ts";
import type { Pull, Pulls } from "../../model/pull.ts";
import type { TrackerReader } from "../tracker.ts";
import { readEach } from "./each.ts";
import type { Issues } from "./issues.ts";

export function withClaims(entries: Entry[], prds: Prd[], now: number): Entry[] {
  const roles = new Map(prds.map(({ id, role }) => [id, role]));
  return entries.map((entry) => {
    const role = roles.get(entry.id);
    const hasPassed = entry.slot !== undefined && entry.slot <= now;
    // The worker goes by the label, so it may have started although its entry was released.
    const mayHaveStarted = entry.phase === "scheduled" || (entry.phase === "released" && hasPassed);
    if (mayHaveStarted && !entry.reconciled && role === "in-progress") return { ...entry, phase: "working" };
    if (entry.phase !== "scheduled" || entry.reconciled) return entry;
    return hasPassed && role !== "scheduled" ? { ...entry, phase: "handed-back" } : entry;
  });
}

type Run = Entry & { slot: number };

const HALT = /\bHalt RCA\b/i;
const HALT_CODE = /\b(?:halt-3[ade]|refusal-1d|coverage-4b)\b/;

async function haltOf(issues: Issues, run: Run, prd: Prd | undefined): Promise<Partial<Entry> | undefined> {
  const halts: { id: string; body: string }[] = [];
  for (const { id } of [run, ...(prd?.slices.filter(({ open }) => open) ?? [])]) {
    // The first is the worker's. A later one may be a person's reply to it.
    const halt = (await issues.comments(Number(id))).find(
      ({ body, createdAt }) => createdAt >= run.slot && HALT.test(body),
    );
    if (halt) halts.push({ id, body: halt.body });
  }
  const rca = halts[0]?.body;
  if (!rca) return undefined;
  const needsInfo = halts.map(({ id }) => id).filter((id) => id !== run.id);
  return { outcome: rca.match(HALT_CODE)?.[0] ?? "halt-3d", rca, rcaPosted: true, needsInfo };
}

interface Sources {
  issues: Issues;
  pulls: Pulls;
  terminal: Terminal;
  isIntegrationPr: TrackerReader["isIntegrationPr"];
  now: number;
}

export async function withResults(entries: Entry[], prds: Prd[], sources: Sources): Promise<Entry[]> {
  const { issues, pulls, terminal, isIntegrationPr, now } = sources;
  const runs = entries.filter(
    (entry): entry is Run =>
      /^\d+$/.test(entry.id) && !entry.outcome && entry.phase !== "broken" && (entry.slot ?? Infinity) <= now,
  );
  const live = runs.filter(({ reconciled }) => !reconciled);
  // A reconciled run matters only while its PR is open. One without its row was cancelled.
  const settled = runs.filter(({ reconciled, listed }) => reconciled && listed);
  const recent = live.length ? await pulls.createdSince(Math.min(...live.map(({ slot }) => slot))) : [];
  const open = settled.length ? await pulls.open() : [];

  function success(run: Run, among: Pull[]): Partial<Entry> | undefined {
    const prd = { id: run.id, issue: Number(run.id) };
    const bookedAgain = (pull: Pull) =>
      entries.some(({ id, slot = 0, listed }) => id === run.id && listed && slot > run.slot && slot <= pull.createdAt);
    const own = among.filter((pull) => pull.createdAt >= run.slot && isIntegrationPr(prd, pull) && !bookedAgain(pull));
    const pull = own.find(({ state }) => state !== "closed") ?? own[0];
    return pull && { outcome: "success", pr: pull.url };
  }

  async function resultOf(run: Run): Promise<Partial<Entry> | undefined> {
    const result = success(run, run.reconciled ? open : recent);
    if (result || run.reconciled) return result;
    const prd = prds.find(({ id }) => id === run.id);
    if (prd) return haltOf(issues, run, prd);
    const parent = await issues.get(Number(run.id));
    return parent && (parent.open ? haltOf(issues, run, undefined) : { outcome: "success" });
  }

  const results: Map<Entry, Partial<Entry> | undefined> = await readEach(
    terminal,
    "results",
    [...live, ...settled],
    resultOf,
  );
  return entries.map((entry) => {
    const result = results.get(entry);
    return result ? { ...entry, ...result, phase: "ended" } : entry;
  });
}
