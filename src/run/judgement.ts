// What the clean check, the old tests, the proof and the inspection say of one tree.
import type { SortedChange } from "./change/sorted.ts";
import type { Failure } from "./check/runner.ts";
import type { Run, Step } from "./context.ts";
import type { Inspection } from "./inspector/verdict.ts";

/** Each part is missing until its step has run. */
export interface Judgement {
  head: string;
  /** The tip of the base. */
  base: string;
  /** Their merge. It is missing where they conflict, and nothing can be judged. */
  tree?: string;
  /** Nothing but the tracker changed. */
  isEmpty?: boolean;
  /** Where an earlier run left locked paths out: the paths that have changed since. */
  editedSinceDoubts?: string[];
  clean?: { failure?: Failure; failsOnBase?: boolean };
  /** `places` are the edits that were undone for it, as file and line. With none, the check did not have to run. */
  oldTests?: { places: string[]; failure?: Failure };
  /** What the check did with the new tests on the old code. `static` is a failure by a lint or type error alone. */
  proof?: { tests: "fail" | "static" | "pass" | "unfinished" | "none" | "no-code"; places?: string[] };
  /** A string says why there is no verdict. */
  inspection?: Inspection | string;
}

/** Undefined until the branch's newest commit is the one that is being judged. */
export const judgementOf = ({
  progress: { judgement },
  head,
}: Pick<Run, "progress" | "head">): Judgement | undefined => (judgement?.head === head ? judgement : undefined);

export const hasPassed = ({ clean }: Judgement): boolean => clean !== undefined && !clean.failure;

/** Undefined where nothing has inspected, or the inspector gave no usable verdict. */
export const verdictOf = (judgement: Judgement | undefined): Inspection | undefined =>
  typeof judgement?.inspection === "object" ? judgement.inspection : undefined;

export const isInspected = (judgement: Judgement | undefined): boolean =>
  verdictOf(judgement)?.criteria.every(({ met }) => met !== null) ?? false;

type JudgementPart = "clean" | "oldTests" | "proof" | "inspection";

/** The step that fills in one part. */
export function judging<P extends JudgementPart>(
  part: P,
  applies: (judgement: Judgement, run: Run) => boolean,
  judge: (run: Run, change: SortedChange) => Promise<Judgement[P]>,
): Step {
  return {
    isDue(run) {
      const judgement = judgementOf(run);
      return judgement?.tree !== undefined && !judgement[part] && applies(judgement, run);
    },
    async run(run) {
      const { change, progress } = run;
      if (!change || !progress.judgement) throw new Error(`${part} ran before the base was fetched`);
      progress.judgement[part] = await judge(run, change);
      run.save();
    },
  };
}
