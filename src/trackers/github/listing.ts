import { memo } from "../../core/memo.ts";
import type { Terminal } from "../../core/terminal.ts";
import type { People } from "../../github/people.ts";
import type { Labels } from "../../model/prd.ts";
import { type Issue, type IssueAddress, nameOf } from "./issue.ts";
import type { Issues } from "./issues.ts";
import type { Threads } from "./threads.ts";

/** What one read of the tracker starts from. */
export interface IssueReader {
  issues: Issues;
  threads: Threads;
  people: People;
  labels: Labels;
  terminal: Terminal;
}

/** A reader that has listed the open issues. */
export interface IssueListing extends IssueReader {
  /** Whether it reads for afk's own workers. */
  own: boolean;
  /** The open issues by number, in order and without PRs. */
  open: Map<number, Issue>;
  /** A finder for the issues that one text names. It gives "too-many" once that text has cost too many requests. */
  finder(home: string, known?: Issue[]): (address: IssueAddress) => Promise<Issue | undefined | "too-many">;
}

/** How many requests the references in one issue may cost. A reference to a listed issue costs none. */
const MOST_LOOKUPS = 30;

export async function listIssues(reader: IssueReader, own: boolean): Promise<IssueListing> {
  const { issues, terminal } = reader;
  terminal.progress("Listing the open issues on GitHub");
  const all = await issues.allOpen().finally(() => terminal.progress());
  const listed = new Map(all.map((issue) => [nameOf(issue), issue]));
  const ask = memo(
    (address: IssueAddress, home: string) =>
      address.repo === home ? issues.get(address.number) : issues.getElsewhere(address),
    (address) => nameOf(address),
  );

  return {
    ...reader,
    own,
    open: new Map(all.filter(({ isPull }) => !isPull).map((issue) => [issue.number, issue])),
    finder(home, known = []) {
      let lookups = 0;
      return async (address) => {
        const name = nameOf(address);
        const found = listed.get(name) ?? known.find((issue) => nameOf(issue) === name);
        if (found) return found;
        return ++lookups > MOST_LOOKUPS ? "too-many" : ask(address, home);
      };
    },
  };
}
