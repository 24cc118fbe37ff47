import { DAY } from "../core/time.ts";
import { readState, writeState } from "../git/state-files.ts";
import type { Intent } from "../plan/existing.ts";

/** A booking that was made from this clone. */
export interface Made {
  prd: string;
  trigger: string;
  slot: string;
}

/** What this clone knows and the world cannot show. */
export interface Journal {
  /** What afk has begun and not finished. It tells afk's own leftovers from someone else's claim. */
  intents(): Intent[];
  begin(intent: Intent): void;
  end(prd: string): void;
  /** This clone's bookings. They stay the user's after a change of git email, and `destroy` finds them with no ledger. */
  made(): Made[];
  remember(booking: Made): void;
}

const [INTENTS, MADE] = ["journal.json", "booked.json"];
const KEPT_FOR = 60 * DAY;

export function fileJournal(gitDir: string): Journal {
  function listIn<T>(file: string, key: keyof T): T[] {
    const stored = readState(gitDir, file);
    return Array.isArray(stored) ? stored.filter((item) => typeof item?.[key] === "string") : [];
  }
  const intents = () => listIn<Intent>(INTENTS, "prd");
  const made = () => listIn<Made>(MADE, "trigger");
  const replace = (prd: string, ...next: Intent[]) =>
    writeState(gitDir, INTENTS, [...intents().filter((intent) => intent.prd !== prd), ...next]);
  return {
    intents,
    begin: (intent) => replace(intent.prd, intent),
    end: (prd) => replace(prd),
    made,
    remember(booking) {
      const since = Date.parse(booking.slot) - KEPT_FOR;
      const kept = made().filter(({ trigger, slot }) => trigger !== booking.trigger && Date.parse(slot) > since);
      writeState(gitDir, MADE, [...kept, booking]);
    },
  };
}
