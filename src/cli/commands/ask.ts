import { existsSync } from "node:fs";
import { join } from "node:path";
import { AfkError, refuseIfAny } from "../../core/diagnostics.ts";
import { confirm } from "../../core/terminal.ts";
import { count, joined, shellWord } from "../../core/text.ts";
import type { Usage } from "../../model/entry.ts";
import { agentFor, readerOf } from "../../run/agents/registry.ts";
import { type Foreseen, readPrds } from "../../run/ask/read.ts";
import { budgetOf, spendingOf, sumOfUsage } from "../../run/budget.ts";
import { requireSandbox } from "../../run/sandbox/probe.ts";
import { inScratch } from "../../runners/local/scratch.ts";
import { SELECTION_FILE } from "../../settings/files.ts";
import { editSelection, readForEditing, withNoteLine, withoutItem } from "../../settings/selection/edit.ts";
import { readSelection } from "../../settings/selection/read.ts";
import { answerLine, isAnswered, type PrdToAsk, readToAsk, remember } from "../../survey/foresight.ts";
import { openSession, type Session } from "../../survey/session.ts";
import { isAllBuilt, renderForeseen, renderQuestion } from "../../views/ask.ts";
import { wrap } from "../../views/layout.ts";
import { spentWords } from "../../views/status-figures.ts";
import { print, printAside, terminal } from "../../views/terminal.ts";
import type { OptionsOf } from "../table.ts";

/** Reading a PRD is a small part of building it. */
const MOST_DOLLARS = 2;

/** A string says why a PRD could not be read. */
type ForeseenByPrd = Map<PrdToAsk, Foreseen | string>;

async function readAnew(session: Session, unread: PrdToAsk[], commit: string): Promise<ForeseenByPrd> {
  const { repo, clock } = session;
  const given = session.config.forReading;
  const reader = readerOf(given);
  const agent = agentFor(reader);
  const [account] = await Promise.all([agent.account(), requireSandbox(given)]);
  const forRun = budgetOf(given, { agent, account });
  const budget = forRun && Math.min(forRun, MOST_DOLLARS);
  const spends = [agent.name, ...spendingOf({ ...given, budget }, { agent, account }, "each")].join(", ");
  printAside(wrap(`Reading ${count(unread.length, "PRD")} with ${spends}.`));

  const verdicts: ForeseenByPrd = new Map();
  const started = clock.now();
  let usage: Usage = {};
  const showProgress = () => terminal.progress(`Reading beside the code: ${verdicts.size} of ${unread.length} done`);
  showProgress();
  await inScratch("afk ask", { repo, clock, progress() {} }, (ports) =>
    readPrds(unread, { settings: given, ports, commit, budget }, (item, verdict, spent) => {
      const prd = item as PrdToAsk;
      verdicts.set(prd, verdict);
      if (typeof verdict !== "string") remember(prd, verdict);
      usage = sumOfUsage(usage, spent);
      showProgress();
    }),
  );
  const took = [count(Math.max(1, Math.round((clock.now() - started) / 1000)), "second"), spentWords(usage)];
  printAside([`That took ${joined(", ", took)}.`, ""]);
  return verdicts;
}

/** Each answer is saved at once, so that Ctrl-C loses none. Returns how many questions are left. */
async function discuss(root: string, prd: PrdToAsk, name: string, foreseen: Foreseen): Promise<number> {
  const isBuilt = isAllBuilt(prd, foreseen);
  // A file that cannot be edited is refused before an answer is typed.
  if (isBuilt || foreseen.questions.length > 0) readForEditing(root);
  if (isBuilt && (await confirm(terminal, `Drop ${prd.prd} from ${SELECTION_FILE}?`))) {
    editSelection(root, (text) => withoutItem(text, name));
    return 0;
  }
  let left = 0;
  for (const question of foreseen.questions) {
    print(renderQuestion(question));
    const answer = (await terminal.ask("Your answer (Enter skips it):")).trim();
    if (answer) editSelection(root, (text) => withNoteLine(text, name, answerLine(question, answer)));
    else left++;
  }
  return left;
}

function selectionOf({ repo: { root } }: Session, isNeeded: boolean) {
  if (!isNeeded && !existsSync(join(root, SELECTION_FILE))) return undefined;
  const { selection, problems } = readSelection(root, SELECTION_FILE);
  refuseIfAny(problems);
  if (!isNeeded || selection.prds.length > 0) return selection;
  throw new AfkError({
    summary: `${SELECTION_FILE} selects no PRD`,
    fix: "Choose some there, or name them: afk ask 023",
  });
}

function nextStep(open: number): string {
  if (open === 0) return "Next: afk plan";
  return terminal.interactive
    ? `With ${count(open, "question")} open, a run may stop to ask. To answer: afk ask\nTo go on all the same: afk plan`
    : `Answer in the PRD itself, or run afk ask at a terminal with the PRD in ${SELECTION_FILE}.`;
}

export async function run({ prds: names }: OptionsOf<"ask">): Promise<number> {
  const session = await openSession({});
  refuseIfAny(session.config.problems);
  const selection = selectionOf(session, names.length === 0);
  terminal.progress("Reading the tracker");
  const { prds, base } = await readToAsk(session, names.length > 0 ? names : (selection?.prds ?? []), selection);
  const unread = prds.filter((prd) => prd.slices.length > 0 && !prd.remembered);
  const fresh: ForeseenByPrd = unread.length > 0 ? await readAnew(session, unread, base) : new Map();

  let [open, unreadable] = [0, 0];
  for (const prd of prds) {
    const verdict = fresh.get(prd) ?? prd.remembered ?? { questions: [], built: [] };
    if (typeof verdict === "string") {
      unreadable++;
      print(renderForeseen(prd, prds, verdict));
      continue;
    }
    const foreseen = { ...verdict, questions: verdict.questions.filter((question) => !isAnswered(question, prd.note)) };
    if (terminal.interactive && prd.listedAs !== undefined) {
      print(renderForeseen(prd, prds, { ...foreseen, questions: [] }, foreseen.questions.length));
      open += await discuss(session.repo.root, prd, prd.listedAs, foreseen);
    } else {
      print(renderForeseen(prd, prds, foreseen));
      open += foreseen.questions.length + Number(isAllBuilt(prd, foreseen));
    }
  }
  const again = `To try the others again: ${["afk ask", ...names.map(shellWord)].join(" ")}`;
  print(["", ...wrap(unreadable > 0 ? again : nextStep(open))]);
  return unreadable > 0 ? 1 : open > 0 ? 2 : 0;
}
