// At night there is no terminal and no login, so a way to origin that needs either must be found in the evening.
import { v4 as uuid } from "uuid";
import { AfkError } from "../../core/diagnostics.ts";
import { MINUTE } from "../../core/time.ts";
import { redact } from "../../git/git.ts";
import type { Repo } from "../../git/repo.ts";
import { runProgram } from "../../run/process/program.ts";
import { sourceOf } from "./source.ts";

/** In a login over ssh the agent is usually a forwarded one, which goes with the login. */
export async function leansOnSshLogin(repo: Repo): Promise<boolean> {
  const { SSH_CONNECTION, SSH_AUTH_SOCK } = process.env;
  return Boolean(SSH_CONNECTION && SSH_AUTH_SOCK) && !/^https?:/i.test((await sourceOf(repo)).remote);
}

/** Asks origin from a process that has no terminal, where ssh cannot ask for a passphrase. */
export async function requireOriginUnasked({ root }: Repo): Promise<void> {
  const { ok, tail } = await runProgram({
    argv: ["git", "ls-remote", "origin", "HEAD"],
    cwd: root,
    env: { ...process.env, GIT_TERMINAL_PROMPT: "0" },
    tree: uuid(),
    total: MINUTE,
  });
  if (ok) return;
  throw new AfkError({
    summary: "origin cannot be reached without a terminal, so no run could push",
    output: redact(tail),
    fix: "If ssh asks for your key's passphrase, give the key to an agent:",
    command: "ssh-add",
  });
}
