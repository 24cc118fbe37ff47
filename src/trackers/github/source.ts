import type { Terminal } from "../../core/terminal.ts";
import type { Labels } from "../../model/prd.ts";
import { type Address, type Issue, nameOf } from "./issue.ts";
import type { Issues } from "./issues.ts";
import type { Threads } from "./threads.ts";

/** What one read of the tracker works from. */
export interface Source {
  issues: Issues;
  threads: Threads;
  labels: Labels;
  terminal: Terminal;
  /** Whether it reads for afk's own workers. */
  own: boolean;
  /** The open issues by number, in order and without PRs. */
  open: Map<number, Issue>;
  /** A finder for the issues that one text names. It gives "too-many" once that text has cost too many requests. */
  finder(home: string, known?: Issue[]): (address: Address) => Promise<Issue | undefined | "too-many">;
}

/** For one text. The open issues, and those that are known already, cost no request and do not count. */
const MOST_LOOKUPS = 30;

export async function openSource(base: Omit<Source, "open" | "finder">): Promise<Source> {
  const { issues, terminal } = base;
  terminal.progress("Listing the open issues on GitHub");
  const all = await issues.allOpen().finally(() => terminal.progress());
  const listed = new Map(all.map((issue) => [nameOf(issue), issue]));
  const asked = new Map<string, Promise<Issue | undefined>>();

  return {
    ...base,
    open: new Map(all.filter(({ isPull }) => !isPull).map((issue) => [issue.number, issue])),
    finder(home, known = []) {
      let lookups = 0;
      return async (address) => {
        const name = nameOf(address);
        const found = listed.get(name) ?? known.find((issue) => nameOf(issue) === name);
        if (found) return found;
        if (++lookups > MOST_LOOKUPS) return "too-many";
        const issue =
          asked.get(name) ?? (address.repo === home ? issues.get(address.number) : issues.getElsewhere(address));
        asked.set(name, issue);
        return issue;
      };
    },
  };
}
