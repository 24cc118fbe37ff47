// The run of `afk doctor --live`: what it is asked, and how its answer is read.
import type { Diagnostic } from "../../generated/schemas.ts";

export const PROBES = [
  {
    key: "clone",
    name: "the cloud can clone the repo",
    summary: "The test run had no clone of the repo",
    fix: "Give the account access to the repo: run /web-setup in claude.",
  },
  {
    key: "push",
    name: "the cloud can push the ledger branch",
    summary: "The test run could not push the afk-runs branch",
    fix: "Give the account write access, allow pushes to branches outside claude/, and lift any rule that protects afk-runs.",
  },
  {
    key: "github",
    name: "the cloud has its GitHub tools",
    summary: "The test run had no GitHub tools, so a worker could open no pull request",
    fix: "Install the Claude GitHub App on the repo, or run /web-setup in claude.",
  },
] as const;

type Probe = (typeof PROBES)[number];
type ProbeResult = Partial<Record<Probe["key"], string>>;

/** An empty commit, because a dry run never reaches the rules that refuse a push. */
const PUSH = `
    tip=$(git fetch -q origin afk-runs && git rev-parse FETCH_HEAD)
    tree=$(if [ -n "$tip" ]; then git rev-parse "$tip^{tree}"; else git mktree </dev/null; fi)
    sign=$([ "$(git config --bool commit.gpgsign)" != true ] || echo -S)
    commit=$(git commit-tree $sign \${tip:+-p "$tip"} -m "chore(afk): test a push from the cloud" "$tree") &&
      git push origin "$commit:refs/heads/afk-runs"
`;

export const probePrompt = (repoUrl: string): string =>
  `This is a test made by \`afk doctor --live\`. Nobody will answer a question. Change no file, and do only this.

1. clone: see whether you are in a clone of ${repoUrl}, with \`git rev-parse HEAD\`.
2. push: run this as one command. It adds an empty commit to afk's own branch.
${PUSH}
3. github: list one pull request of the repo with your built-in GitHub tools, not with \`gh\`. An empty list is fine.

End with exactly this line, with each ? replaced by yes if that step worked and by no if it did not:

AFK-DOCTOR clone=? push=? github=?`;

export const probeResult = (log: string): ProbeResult | undefined =>
  [...log.matchAll(/AFK-DOCTOR clone=(?<clone>yes|no) push=(?<push>yes|no) github=(?<github>yes|no)/g)].at(-1)?.groups;

export const probeProblem = ({ key, summary, fix }: Probe, result: ProbeResult): Diagnostic[] =>
  result[key] === "yes" ? [] : [{ summary, detail: "The run's page shows what it met.", fix }];
