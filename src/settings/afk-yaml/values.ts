// The settings of a local run. Each reader returns the plain form, or throws.
import { AfkError } from "../../core/diagnostics.ts";
import { nearest } from "../../core/nearest.ts";
import { fold, quoted } from "../../core/text.ts";
import type { Diagnostic } from "../../generated/schemas.ts";
import { LEDGER_BRANCH } from "../../git/remote.ts";
import { botName } from "../../github/bots.ts";
import { branchName, isBranchName } from "../../model/branch.ts";
import { AGENT_NAMES, type AgentName } from "../../run/agents/registry.ts";
import { switchReader } from "../selection/values.ts";
import { oneOfWords } from "../yaml/shape.ts";

/** `words` are the names that the key takes, and `command` is an example of the other form. */
function agentIn(text: string, key: string, words: string[], command: string): AgentName {
  const name = AGENT_NAMES.find((each) => each === fold(text).replace(/^claudecode$/, "claude"));
  if (name) return name;
  const meant = nearest(text, words);
  throw new AfkError({
    summary: `Unknown ${key} ${quoted(text)}`,
    fix: meant ? `Did you mean ${meant}?` : `Write ${oneOfWords(words)}, or a command as a list: ${command}`,
  });
}

export const readAgentName = (text: string): AgentName => agentIn(text, "agent", AGENT_NAMES, "[my-agent, --flag]");

export function readInspectorName(text: string): AgentName | "none" {
  if (/^(none|off|false|no)$/i.test(text)) return "none";
  return agentIn(text, "inspector", [...AGENT_NAMES, "none"], "[sh, inspect.sh]");
}

export function readBase(text: string): string {
  const name = text.replace(/^(?:origin|refs\/heads)\//, "");
  if (isBranchName(name) && name !== LEDGER_BRANCH && name !== "HEAD") return name;
  throw new AfkError({ summary: `${quoted(text)} is no branch that PRs can target`, fix: "Write it like develop." });
}

/** Without the id, two PRDs could get the same branch. */
export function readBranchPattern(text: string): string {
  const pattern = text.replace(/\{\{? ?(id|title) ?\}\}?/gi, (_whole, name: string) => `{${name.toLowerCase()}}`);
  const sample = branchName({ id: "1", title: "a" }, pattern);
  if (pattern.includes("{id}") && /^[\w./-]+$/.test(sample) && isBranchName(sample)) return pattern;
  throw new AfkError({
    summary: `${quoted(text)} is no pattern for a branch's name`,
    fix: 'Write it like "feature/{id}-{title}", with {id}, and only letters, digits and . / _ - around it.',
  });
}

/** An app's login, with or without `@` and `[bot]`. */
export function readBot(text: string): string {
  const name = botName(text);
  if (/^[a-z\d][\w-]*$/.test(name)) return name;
  throw new AfkError({
    summary: `${quoted(text)} is no name of a bot`,
    fix: "Write each as GitHub shows it above its comments: bots: [coderabbitai, cursor]",
  });
}

const SECONDS = { s: 1, m: 60, h: 3600 };
const LONGEST_TIMEOUT = 24 * SECONDS.h;

/** In seconds. A bare number could mean seconds or minutes, so it is refused. */
export function readDuration(text: string): number {
  const part = /(\d{1,6}(?:\.\d{1,3})?) ?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?)(?![a-z]) ?/g;
  const words = text.toLowerCase();
  const parts = [...words.matchAll(part)].map(([, amount, unit = ""]) => Number(amount) * SECONDS[unit[0] as "s"]);
  const seconds = Math.round(parts.reduce((sum, each) => sum + each, 0));
  if (words.replace(part, "") === "" && seconds > 0 && seconds <= LONGEST_TIMEOUT) return seconds;
  throw new AfkError({
    summary: `${quoted(text)} is not a length of time from 1s to 24h`,
    fix: "Write it with its unit, like 90s, 45m or 2h.",
  });
}

/** Null for `none`. A shell reports only the last line's failure, unless it is told to stop at the first. */
export function readCommand(text: string): string | null {
  if (text.toLowerCase() === "none") return null;
  return text.includes("\n") && !/^set -\w*e/.test(text) ? `set -e\n${text}` : text;
}

export const readSandboxSwitch = switchReader(
  "sandbox",
  "Write on or off, or what to let in: sandbox: { env: [NAME], hosts: [api.example.com] }",
);

export function readBudget(text: string): number {
  const dollars = Number(text.match(/^\$? ?(\d{1,9}(?:\.\d\d?)?) ?(?:\$|usd|dollars?)?$/i)?.[1]);
  if (dollars > 0) return dollars;
  throw new AfkError({
    summary: `The budget ${quoted(text)} is not an amount of dollars above 0`,
    fix: "Write it like 25 or 7.50, with no separator for thousands.",
  });
}

export function readVariable(text: string): string {
  const name = text.match(/^\$?([A-Za-z_]\w*)$/)?.[1];
  if (name) return name;
  throw new AfkError({
    summary: "This is not the name of an environment variable",
    fix: "Give only the name, such as MY_API_KEY. Its value comes from your own environment.",
  });
}

/** afk sets the first four itself. The others would make the sandbox's own programs load a file that an agent can write. */
export const NOT_FOR_ENV = /^(PATH|HOME|TMPDIR|AFK_.*|(DY)?LD_.*|(BASH_)?ENV|GCONV_PATH|SHELLOPTS)$/;

/** What is wrong with one variable of `env`, if anything. */
export function variableProblem(name: string, text: string): Diagnostic | undefined {
  if (!/^[A-Za-z_]\w*$/.test(name)) {
    const summary = `${quoted(name)} is not the name of an environment variable`;
    return { summary, fix: "Use letters, digits and _, as in env: { TZ: UTC }" };
  }
  if (NOT_FOR_ENV.test(name))
    return { summary: `env cannot set ${name}`, fix: `Put ${name}=… in front of the command that needs it.` };
  if (!/^\$(\{.*\}|[A-Z_]+)$|\0/.test(text)) return undefined;
  return {
    summary: `The value of ${name} is not plain text`,
    fix: `Nothing is expanded here. To pass on a variable of your own environment: sandbox: { env: [${name}] }`,
  };
}

export const readSigning = switchReader("sign", "Write false, or leave it out to sign as git is set.");

export function readHost(text: string): string {
  if (/^(\*\.)?[\w-]+(\.[\w-]+)*(:\d+)?$/.test(text)) return text.toLowerCase();
  throw new AfkError({
    summary: `${quoted(text)} is not a host name`,
    fix: 'Write it like api.example.com or "*.example.com", with no https:// and no path.',
  });
}

export function readPath(text: string): string {
  if (text.trim()) return text;
  throw new AfkError({ summary: "This item names no path", fix: "Add one, or remove the item." });
}
