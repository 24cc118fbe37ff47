/** The person at the terminal, as slow work sees them. All of it goes to stderr. */
export interface Terminal {
  /** Whether there is a person to ask. */
  readonly interactive: boolean;
  /** What is happening now. The next call replaces it, and no argument clears it. */
  progress(message?: string): void;
  /** A line that stays, such as why afk is waiting. */
  notice(message: string): void;
  /** The typed line, or "" at the end of input. */
  ask(question: string): Promise<string>;
}

export async function confirm(terminal: Terminal, question: string): Promise<boolean> {
  return /^y(es)?$/i.test((await terminal.ask(`${question} [y/N] `)).trim());
}
