// afk's commits: what they say, how one is written, and what afk says where git refuses one.
import { Outage } from "../core/diagnostics.ts";
import { oneLine } from "../core/text.ts";
import type { Diagnostic } from "../generated/schemas.ts";
import type { Git, GitResult } from "./git.ts";

/** Up to 72 characters, ending at a word where there is one. Hooks limit the subject and each line of the body. */
const LINE = /\S.{0,71}(?= |$)|\S{72}/gu;

/** A whole message. A subject that is too long is cut, and `whole` follows in the body. */
export function fitted(subject: string, whole = subject): string {
  const [first = "", ...more] = subject.match(LINE) ?? [];
  return more.length === 0 ? `${first}\n` : `${first.replace(/[.,;:]+$/, "")}\n\n${whole.match(LINE)?.join("\n")}\n`;
}

/** A whole message in the form of Conventional Commits. */
export function conventional(subject: string): string {
  const words = oneLine(subject).replace(/\.+$/, "");
  const hasType = /^[a-z]+(\([^()]+\))?!?: /.test(words);
  return fitted(hasType ? words : `chore(afk): ${words.replace(/^\p{L}+/u, (first) => first.toLowerCase())}`, words);
}

/** So that `commitFailure` can read git's words. Unlike LC_ALL, it leaves a hook its character set. */
export const IN_ENGLISH = { LANGUAGE: "en" };

/** Long enough to type a passphrase or touch a key. At night nobody does, and git would wait for ever. */
export const SIGNING_PATIENCE_MS = 60_000;

const SIGNING =
  /failed to sign|signing failed|gpg failed|cannot run (gpg|ssh-keygen)|user\.signingkey|load public key|ssh-keygen|No answer in \d+ seconds/i;
const IDENTITY = /tell me who you are|empty ident name|unable to auto-detect email|no (email|name) was given/i;

/** Every later commit would fail in the same way. `otherwise` is for a cause that git does not name. */
export function commitFailure({ said }: GitResult, otherwise: Diagnostic): Outage {
  const output = said || undefined;
  if (IDENTITY.test(said)) return new Outage({ ...NO_IDENTITY, output });
  if (!SIGNING.test(said)) return new Outage({ ...otherwise, output });
  return new Outage({
    summary: "git could not sign the commit",
    detail: "commit.gpgsign is on, so afk's commits are signed too.",
    output,
    fix: "Unlock your signing key, or mend user.signingkey, or add `sign: false` to afk.yaml. Then run afk again.",
  });
}

interface NewCommit {
  tree: string;
  parents: string[];
  message: string;
  /** Unlike `git commit`, commit-tree does not look at `commit.gpgsign` by itself. */
  signs: boolean;
}

/** With the user's identity. It moves no branch. `otherwise` is that of `commitFailure`. */
export async function writeCommit(git: Git, { tree, parents, message, signs }: NewCommit, otherwise: Diagnostic) {
  const flags = [...parents.flatMap((parent) => ["-p", parent]), ...(signs ? ["-S"] : [])];
  const options = { input: message, env: IN_ENGLISH, ...(signs && { patienceMs: SIGNING_PATIENCE_MS }) };
  const made = await git.attempt(["commit-tree", ...flags, tree], options);
  if (made.ok) return made.text;
  throw commitFailure(made, otherwise);
}

export const NO_IDENTITY: Diagnostic = {
  summary: "git does not know who you are",
  detail: "A booking belongs to the author of its ledger commit.",
  fix: "Set your name and email:",
  command: 'git config --global user.name "Your Name" && git config --global user.email you@example.com',
};
