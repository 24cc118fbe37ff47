// The half of the registry that does I/O. A runner's code is loaded only by a command that uses it.
import type { Terminal } from "../core/terminal.ts";
import type { Clock } from "../core/time.ts";
import type { LocalSettings, RunnerName } from "../generated/schemas.ts";
import type { Repo } from "../git/repo.ts";
import type { Pulls, PullWriter } from "../model/pull.ts";
import type { Runner } from "./runner.ts";

interface Surroundings {
  repo: Repo;
  clock: Clock;
  terminal: Terminal;
  environment: string | undefined;
  local: LocalSettings | undefined;
  pulls(): Promise<Pulls>;
  pullWriter(): Promise<PullWriter>;
}

const OPENERS: Record<RunnerName, (surroundings: Surroundings) => Promise<Runner>> = {
  async routines({ repo, clock, terminal, environment }) {
    const site = async () => ({ repoUrl: (await repo.origin()).url, environment });
    return (await import("./routines/runner.ts")).routinesRunner({ clock, terminal, site });
  },
  async local({ local, ...rest }) {
    return (await import("./local/runner.ts")).localRunner({ ...rest, settings: local });
  },
};

export const openRunner = (name: RunnerName, surroundings: Surroundings): Promise<Runner> =>
  OPENERS[name](surroundings);
