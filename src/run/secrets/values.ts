// The secrets that afk knows by their value: those of its own environment, and those that it lets in to a run.
import { SECRET_NAME } from "../sandbox/secrets.ts";
import { loginIn, looksGenerated } from "./logins.ts";

export interface Secret {
  /** That of its variable, or of the file that it is from. */
  name: string;
  value: string;
}

const SHORTEST = 8;

/** Wider than the sandbox's rule, and without git's own variables, such as GIT_AUTHOR_NAME. */
const isSecretName = (name: string): boolean =>
  !name.startsWith("GIT_") && (SECRET_NAME.test(name) || /_(?:KEY|PASS)$/i.test(name));

/** Such as `test-secret` or `changeme`. To take it for a secret would refuse ordinary code. */
const PLACEHOLDER =
  /^(?:(?:test(?:ing)?|dev(?:elopment)?|local|fake|dummy|example|my|change|me|secret|pass(?:word)?|key|token|api|admin|root|postgres|mysql|disabled|undefined)[-_ ]?){1,6}\d{0,3}$/i;

/** Such as `production`, `eu-central-1`, `20.19.0` or `http://localhost:3000/api`. */
const PLAIN = /^(?:[a-z]+(?:[-_./ ][a-z]+){0,9}(?:-\d)?|[\d.]+|\w+:\/\/(?:localhost|127\.0\.0\.1)\b\S*)$/i;

const canBeSecret = (value: string): boolean => value.length >= SHORTEST && !PLACEHOLDER.test(value);

/** A path to a secret is none. AWS's keys may begin with a slash, and have no dot. */
const isPath = (value: string): boolean => /^[~.]{0,2}\//.test(value) && !/^[A-Za-z\d/+]{40}$/.test(value);

/** `isSuspect` says whether a value with no telling name and no login is a secret. */
function secretsOf(name: string, value: string, isSuspect: (value: string) => boolean): Secret[] {
  const login = loginIn(value);
  if (login) {
    // A generated password on loopback is that of a tunnel to a real database.
    if (!login.isReal && !looksGenerated(login.password)) return [];
    const isTelling = canBeSecret(login.password) && !PLAIN.test(login.password);
    return [value, login.text, ...(isTelling ? [login.password] : [])].map((part) => ({ name, value: part }));
  }
  return canBeSecret(value) && !isPath(value) && (isSecretName(name) || isSuspect(value)) ? [{ name, value }] : [];
}

/** By value. It holds for the whole process, so that no text of any step can quote one. */
const letIn = new Map<string, Secret>();

function remember(secrets: Secret[]): void {
  for (const secret of secrets) letIn.set(secret.value, secret);
}

/** For the variables of `sandbox.env`, which is where secrets go. Each is one unless it is plainly none. */
export function noteVariables(names: string[]): void {
  const isSuspect = (value: string) => !PLAIN.test(value);
  remember(names.flatMap((name) => secretsOf(name, process.env[name]?.trim() ?? "", isSuspect)));
}

/** `NAME=value`, `name: value` or `"name": "value"`, also several on a line. */
const SETTING = /([\w.-]{1,100})["']?[ \t]*[=:][ \t]*(?:"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'|(?!\/\/)([^\s"'{[]\S*))/g;

/** For a file of `copy`. Most of its values are plain settings, so each needs some sign of being a secret. */
export function noteFile(path: string, text: string): void {
  for (const line of text.split(/\r?\n|\r/)) {
    const settings = [...line.matchAll(SETTING)];
    for (const [, name = "", double, single, bare] of settings)
      remember(secretsOf(name, double ?? single ?? bare ?? "", looksGenerated));
    // A file may hold nothing but a token or a URL, or the lines of a key.
    if (/^\s*(?:[\w+/.-]+=*|[\w+]+:\/\/\S+)\s*$/.test(line))
      remember(secretsOf("", line.trim(), looksGenerated).map(({ value }) => ({ name: path, value })));
  }
}

/** The longest first, since a URL holds its password. */
export function knownSecrets(): Secret[] {
  const own = Object.entries(process.env).flatMap(([name, value = ""]) =>
    isSecretName(name) ? secretsOf(name, value.trim(), () => true) : [],
  );
  return [...own, ...letIn.values()].sort((a, b) => b.value.length - a.value.length);
}
