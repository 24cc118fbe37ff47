import { groupBy } from "../core/group.ts";
import { count } from "../core/text.ts";
import type { Warning } from "../generated/schemas.ts";
import type { Blocker, Prd, Slice } from "./prd.ts";

export interface Forecast {
  /** The taken slices that will run, each after its blockers. */
  order: Slice[];
  /** The ids of its open blockers, and the text of those that are not slices of the PRD. */
  waitsOn(slice: Slice): string[];
  warnings: Warning[];
}

/** For each open slice, the open slices at the other end of its edges. */
type Edges = Map<Slice, Slice[]>;
type Unknown = Exclude<Blocker, { kind: "slice" }>;

const unknownsOf = (slice: Slice): Unknown[] => slice.blockers.filter((blocker) => blocker.kind !== "slice");

function openBlockers(prd: Prd, slice: Slice): Slice[] {
  const named = slice.blockers.flatMap((blocker) => (blocker.kind === "slice" && prd.slices[blocker.index]) || []);
  return [...new Set(named)].filter((blocker) => blocker.open);
}

function graphOf(prd: Prd): { blockers: Edges; dependents: Edges } {
  const open = prd.slices.filter((slice) => slice.open);
  const blockers: Edges = new Map();
  const dependents: Edges = new Map(open.map((slice) => [slice, []]));
  for (const slice of open) {
    const distinct = openBlockers(prd, slice);
    blockers.set(slice, distinct);
    for (const blocker of distinct) dependents.get(blocker)?.push(slice);
  }
  return { blockers, dependents };
}

/** Kahn's algorithm: the slices that get done if only those that are `doable` are ever worked on. */
function inDependencyOrder(blockers: Edges, dependents: Edges, doable: (slice: Slice) => boolean): Slice[] {
  const waiting = new Map([...blockers].map(([slice, list]) => [slice, list.length]));
  const order = [...waiting.keys()].filter((slice) => waiting.get(slice) === 0 && doable(slice));
  for (const done of order) {
    for (const slice of dependents.get(done) ?? []) {
      const left = (waiting.get(slice) ?? 0) - 1;
      waiting.set(slice, left);
      if (left === 0 && doable(slice)) order.push(slice);
    }
  }
  return order;
}

/** A slice that can never be ordered has a blocker that cannot either, so following those ends in a cycle. */
function cyclesFrom(starts: Slice[], blockers: Edges, orderable: Set<Slice>): Slice[][] {
  const seen = new Set<Slice>();
  return starts.flatMap((start) => {
    const path: Slice[] = [];
    let slice: Slice | undefined = start;
    while (slice && !seen.has(slice)) {
      seen.add(slice);
      path.push(slice);
      slice = blockers.get(slice)?.find((blocker) => !orderable.has(blocker));
    }
    const from = slice ? path.indexOf(slice) : -1;
    return from < 0 ? [] : [path.slice(from)];
  });
}

function reachedFrom(starts: Slice[], edges: Edges): Set<Slice> {
  const reached = new Set(starts);
  for (const slice of reached) for (const next of edges.get(slice) ?? []) reached.add(next);
  return reached;
}

const SHOWN = 8;

function idsOf(slices: Slice[], separator = ", "): string {
  const ids = slices.slice(0, SHOWN).map(({ id }) => id);
  return [...ids, ...(slices.length > SHOWN ? [`${slices.length - SHOWN} more`] : [])].join(separator);
}

const naming = (slices: Slice[]): string => `${slices.length === 1 ? "slice" : "slices"} ${idsOf(slices)}`;

function cycleWarning(cycle: Slice[], prd: Prd): Warning {
  return {
    code: "blocker-cycle",
    message: `Its blockers form a cycle: ${idsOf(cycle, " → ")} → ${cycle[0]?.id}`,
    where: cycle[0]?.where ?? prd.where,
    fix: "Remove one of these blockers",
  };
}

const UNKNOWN: Record<Unknown["kind"], { what: string; fix: string }> = {
  missing: { what: "does not exist", fix: "Correct the blocker, or remove it" },
  outside: { what: "is open outside this PRD", fix: "Finish that first, or remove the blocker" },
  unclear: { what: "afk does not understand", fix: "Name the blocker by its number, or write None" },
};

function unknownWarnings(taken: Slice[]): Warning[] {
  const named = taken.flatMap((slice) => unknownsOf(slice).map((blocker) => ({ blocker, slice })));
  return [...groupBy(named, ({ blocker }) => blocker.text).values()].map((same) => {
    const [{ blocker, slice }] = same;
    const slices = [...new Set(same.map((each) => each.slice))];
    const line = slices.length === 1 && blocker.line ? ` (line ${blocker.line})` : "";
    const { what, fix } = UNKNOWN[blocker.kind];
    const message = `The blocker "${blocker.text}" of ${naming(slices)}${line} is one that ${what}`;
    return { code: "unknown-blocker", message, where: slice.where, fix };
  });
}

function waitWarning(deferred: Slice[], taken: Slice[], gates: Slice[], prd: Prd): Warning {
  const why = gates.every(({ type }) => type === "hitl") ? "HITL" : "not for the worker";
  const behind = `behind ${naming(gates)} (${why})`;
  const rest = { where: gates[0]?.where ?? prd.where, fix: `Finish ${naming(gates)} first, or hand it to the worker` };
  if (deferred.length === taken.length) {
    return { code: "nothing-runnable", message: `No slice can run: all wait ${behind}`, ...rest };
  }
  const message = `${deferred.length} of ${count(taken.length, "slice")} (${idsOf(deferred)}) will wait ${behind}`;
  return { code: "partial", message, ...rest };
}

/** What a worker that `takes` these slices would get done. Linear in slices and blockers. */
export function forecast(prd: Prd, takes: (slice: Slice) => boolean): Forecast {
  const taken = prd.slices.filter((slice) => slice.open && takes(slice));
  const waitsOn = (slice: Slice) => [
    ...openBlockers(prd, slice).map(({ id }) => id),
    ...unknownsOf(slice).map(({ text }) => text),
  ];
  // Most PRDs have no blocker, and making a graph of each would slow a large queue by a tenth.
  if (taken.every((slice) => slice.blockers.length === 0)) return { order: taken, waitsOn, warnings: [] };
  const { blockers, dependents } = graphOf(prd);
  const order = inDependencyOrder(blockers, dependents, (slice) => takes(slice) && unknownsOf(slice).length === 0);
  const cycles = cyclesFrom(taken, blockers, new Set(inDependencyOrder(blockers, dependents, () => true)));

  // A slice on a cycle is reported with that cycle, so it is not also a reason to wait.
  const onCycle = new Set(cycles.flat());
  const gates = [...new Set(taken.flatMap((slice) => blockers.get(slice) ?? []))].filter(
    (slice) => !takes(slice) && !onCycle.has(slice),
  );
  const behindGates = reachedFrom(gates, dependents);
  const deferred = taken.filter((slice) => behindGates.has(slice));

  return {
    order,
    waitsOn,
    warnings: [
      ...cycles.map((cycle) => cycleWarning(cycle, prd)),
      ...unknownWarnings(taken),
      ...(deferred.length > 0 ? [waitWarning(deferred, taken, gates, prd)] : []),
    ],
  };
}
