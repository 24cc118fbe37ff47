// What a command or an agent says ends up in the ledger and the PR, which others can read.
import { homedir } from "node:os";
import { redact } from "../git/git.ts";
import { plainLine } from "./process/output.ts";
import { SECRET_NAME } from "./sandbox/secrets.ts";

/** Wider than the sandbox's rule, and without git's own variables, such as GIT_AUTHOR_NAME. */
const isSecret = (name: string): boolean =>
  !name.startsWith("GIT_") && (SECRET_NAME.test(name) || /_(?:KEY|PASS)$/i.test(name));
const SHORTEST_SECRET = 8;
const KNOWN_SHAPES =
  /\b(?:gh[pousr]_\w{20,}|github_pat_\w{20,}|sk-[\w-]{20,}|npm_\w{30,}|xox[abprs]-[\w-]{10,}|AKIA[A-Z0-9]{16})|-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)/g;

/** The variables of afk's environment that hold a secret, going by their names. A path to one is no secret. */
export const secretVariables = (): { name: string; value: string }[] =>
  Object.entries(process.env).flatMap(([name, value = ""]) =>
    isSecret(name) && value.length >= SHORTEST_SECRET && value[0] !== "/" ? { name, value } : [],
  );

export const plainText = (text: string): string => text.split("\n").map(plainLine).join("\n");

export function withoutSecrets(text: string): string {
  const hidden = secretVariables().reduce((rest, { name, value }) => rest.replaceAll(value, `[${name}]`), text);
  return redact(hidden).replace(KNOWN_SHAPES, "[secret]");
}

/** Makes a text fit to leave the machine: plain, with no secret, and with paths that say nothing about its owner. */
export function forOthers(text: string, { clone, folder }: { clone?: string; folder: string }): string {
  const places: [string | undefined, string][] = [
    [clone, "."],
    [folder, "[run]"],
    [homedir(), "~"],
  ];
  return places.reduce(
    (rest, [path, name]) => (path && path.length > 1 ? rest.replaceAll(path, name) : rest),
    withoutSecrets(plainText(text)).trim(),
  );
}
