// The one command for each run. The queue and reconcile have been asked, so none is offered that they would refuse.
import { joined, shellWord } from "../core/text.ts";
import type { RunnerName, ShownRun, Todo } from "../generated/schemas.ts";
import { succeeded } from "../history/state.ts";
import { runAgainCommand } from "../model/doubt.ts";
import { RUNNERS, runnerFor } from "../runners/index.ts";
import type { RunFacts } from "./facts.ts";

/** How this repo starts a PRD again. */
export interface NextTerms {
  runner: RunnerName;
  /** Tonight's selection file is written, so `init` needs --force to replace it. */
  hasSelection: boolean;
  /** afk.yaml has a check, so `afk check` can run. */
  hasCheck?: boolean;
}

function answering({ entry, halts }: RunFacts): string {
  const open = halts.filter(({ answer }) => !answer);
  const [first] = open;
  // /afk-worker posted this halt on GitHub and not in the ledger, so it is answered under that comment.
  if (first?.entry.rcaPosted && first.entry.reconciled)
    return `gh issue view ${shellWord(first.slice?.id ?? entry.id)} --web`;
  const slice = open.length > 1 && open.every(({ slice }) => slice) ? first?.slice?.id : undefined;
  return joined(" ", ["afk answer", shellWord(entry.id), slice && shellWord(slice), '"…"']);
}

export function nextOf(
  facts: RunFacts,
  { standing, pr, doubts }: Pick<ShownRun, "standing" | "pr" | "doubts">,
  { runner, hasSelection, hasCheck }: NextTerms,
): string | undefined {
  const { entry, pull, halts, bookable, reconcilable, superseded, branch } = facts;
  if (superseded) return undefined;
  const id = shellWord(entry.id);
  const again = RUNNERS[runner].traits.ownRun ? `afk run ${id}` : `afk init ${id}${hasSelection ? " --force" : ""}`;
  const againIfBookable = bookable && again;
  const reconcile = reconcilable ? "afk reconcile" : undefined;
  const byHand = pull?.state === "open" ? `gh pr checkout ${pull.number}` : undefined;
  const release = `afk release ${id}`;
  const view = `gh pr view ${shellWord(pr?.url ?? "")}`;
  const mend = (todo: Todo) => (bookable?.includes(todo) ? again : byHand);

  switch (standing) {
    case "unattended":
      return entry.assignment?.onDemand ? `afk run ${id}` : runnerFor(entry.trigger).words.unattended?.command;
    case "question":
      return answering(facts);
    case "halted":
      if (halts.some(({ slice, answer }) => slice && !answer)) return answering(facts);
      return againIfBookable ?? reconcile ?? byHand ?? (succeeded(entry) ? undefined : release);
    case "stuck":
      if (runnerFor(entry.trigger).traits.startsLate && facts.observation?.state === "dead")
        return `afk logs ${id} --follow`;
      return againIfBookable ?? reconcile ?? release;
    case "conflict":
    case "red-ci":
      return mend(standing);
    case "review":
      return pr?.comments ? mend(standing) : view;
    case "doubtful":
      return facts.finished || facts.prd?.hold ? byHand : runAgainCommand(entry.id, doubts);
    case "partial":
      return mend("slices");
    case "lost":
    case "answered":
    case "missed":
      return againIfBookable ?? reconcile ?? byHand;
    case "no-pr":
      return againIfBookable ?? (branch ? `gh pr create --head ${shellWord(branch)}` : reconcile);
    case "verify":
      return byHand;
    case "unverified":
      return hasCheck && pr?.ci === "none" && !pr.draft && facts.verdicts ? `afk check ${id}` : byHand;
    case "ci-pending":
      return `gh pr checks ${pull?.number} --watch`;
    case "ready":
      return `${pr?.draft ? `gh pr ready ${pr.number} && ` : ""}gh pr merge ${shellWord(pr?.url ?? "")}`;
    case "paused":
    case "running":
      return entry.mine ? `afk logs ${id} --follow` : undefined;
    case "unknown":
      return pr?.number === undefined ? "afk status" : `gh pr view ${pr.number}`;
    case "blocked":
    case "behind":
      return view;
    case "merged":
    case "closed":
    case "settled":
      return reconcile;
    case "late":
    case "booked":
      return undefined;
  }
}
