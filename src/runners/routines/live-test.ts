// `afk doctor --live`: every call of a booking, on a routine that would do nothing.
import { AfkError, diagnosticsOf } from "../../core/diagnostics.ts";
import type { Terminal } from "../../core/terminal.ts";
import { DAY, iso, MINUTE } from "../../core/time.ts";
import type { Check, RoutineBody } from "../../generated/schemas.ts";
import { type Difference, differences } from "./compare.ts";
import { routineBody } from "./request.ts";
import { type Routines, routineUrl } from "./routines.ts";

/** Not a worker's name, so that no plan keeps two hours from it. */
const NAME = "afk-doctor-test";
const PROMPT = "This routine is a test made by `afk doctor --live`. Use no tool, change nothing, and reply OK.";

const STEPS = {
  create: "create a routine a year ahead",
  read: "read it back",
  arm: "arm it, and compare the echo",
  disarm: "disarm it",
};

const nameOf = (step: string, version: string): string => `Live, claude ${version}: ${step}`;

export const skippedSteps = (version: string): Check[] =>
  Object.values(STEPS).map((step) => ({ name: nameOf(step, version), result: "skipped", problems: [] }));

export function testBody(now: number, target: { environment: string; repoUrl: string; uuid: string }): RoutineBody {
  const slot = iso(now - (now % MINUTE) + 365 * DAY);
  return { ...routineBody({ ...target, prd: "", slot, prompt: PROMPT }), name: NAME };
}

function expectNone(wrong: Difference[]): void {
  if (wrong.length === 0) return;
  throw new AfkError({
    summary: "The service does not show the routine as afk sent it",
    detail: wrong.map(({ message }) => message).join(" "),
    fix: "afk cannot book a night on this account. Report it with this output.",
  });
}

export async function liveTest(
  routines: Routines,
  body: RoutineBody,
  version: string,
  terminal: Terminal,
): Promise<Check[]> {
  const ran: Check[] = [];
  async function step<T>(what: string, action: () => Promise<T>): Promise<T | undefined> {
    const name = nameOf(what, version);
    terminal.progress(name);
    try {
      const result = await action();
      ran.push({ name, result: "passed", problems: [] });
      return result;
    } catch (error) {
      ran.push({ name, result: "failed", problems: diagnosticsOf(error) });
      return undefined;
    }
  }

  const created = await step(STEPS.create, () => routines.create(body));
  if (created) {
    const url = routineUrl(created.id);
    // Said at once, so that an interrupted test leaves no routine unknown.
    terminal.notice(`afk cannot delete the test routine. Do so afterwards at ${url}`);
    const stored = await step(STEPS.read, async () => {
      const routine = await routines.get(created.id);
      if (!routine) throw new AfkError({ summary: "The service does not find the routine that it has just created" });
      expectNone(differences(routine, body, { clearConnectors: false }).filter(({ field }) => field !== "enabled"));
      return routine;
    });
    if (stored) {
      const options = { clearConnectors: true, rewrite: false };
      await step(STEPS.arm, async () =>
        expectNone(differences(await routines.arm(created.id, body, options), body, options)),
      );
    }
    await step(STEPS.disarm, () =>
      routines.disarm(created.id).catch((error) => {
        throw new AfkError(...diagnosticsOf(error), {
          summary: "The test routine may be armed",
          fix: `Delete it at ${url}`,
        });
      }),
    );
  }
  return skippedSteps(version).map((skipped) => ran.find(({ name }) => name === skipped.name) ?? skipped);
}
