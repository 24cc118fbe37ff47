// What works in the evening and may not at night: a signing key that locks itself, a token that expires, and a way to
// origin that needs a terminal or the user's login.

import { homedir } from "node:os";
import { resolve } from "node:path";
import { v4 as uuid } from "uuid";
import { AfkError } from "../../core/diagnostics.ts";
import { ask } from "../../core/programs.ts";
import { MINUTE } from "../../core/time.ts";
import { inZone } from "../../core/zone.ts";
import type { Diagnostic, LocalRequest } from "../../generated/schemas.ts";
import { redact } from "../../git/git.ts";
import type { Repo } from "../../git/repo.ts";
import { firstFew } from "../../model/names.ts";
import { runProgram } from "../../run/process/program.ts";
import { sourceOf } from "./source.ts";

const KEY_MAY_LOCK: Diagnostic = {
  summary: "git signs your commits, and the key may be locked at night",
  detail: "gpg-agent forgets a passphrase, and a password manager asks a person. A run can then commit nothing.",
  fix: "Add `sign: false` to afk.yaml for unsigned commits, or `sign: true` if your key never asks.",
};

/** Only an ssh key in a file with no passphrase is known never to ask. */
async function neverAsks({ gitSettings, root }: Repo): Promise<boolean> {
  const { valuesOf } = await gitSettings();
  const [format, program, key] = ["gpg.format", "gpg.ssh.program", "user.signingkey"].map((name) =>
    valuesOf(name).at(-1),
  );
  if (format !== "ssh" || program || !key) return false;
  const file = key.replace(/^~(?=\/)/, homedir()).replace(/\.pub$/, "");
  return (await ask("ssh-keygen", ["-y", "-P", "", "-f", resolve(root, file)])).ok;
}

export async function keyWarnings(repo: Repo, { settings, closes }: LocalRequest): Promise<Diagnostic[]> {
  const isSafe = !closes || settings.sign !== undefined || !(await repo.signs()) || (await neverAsks(repo));
  return isSafe ? [] : [KEY_MAY_LOCK];
}

export function tokenWarnings(expiresAt: number | undefined, requests: LocalRequest[]): Diagnostic[] {
  const late = requests.filter(({ closes }) => closes && expiresAt !== undefined && expiresAt < Date.parse(closes));
  if (!late[0] || expiresAt === undefined) return [];
  return [
    {
      summary: `The GitHub token expires ${inZone(expiresAt, late[0].timezone).toFormat("ccc d LLL HH:mm")}`,
      detail: `That is before the window ends for ${firstFew(late.map(({ prd }) => prd))}, and no PR can be opened after it.`,
      fix: "Set GH_TOKEN to a token that lasts longer, before you apply.",
    },
  ];
}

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
