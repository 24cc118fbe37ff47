// The `${{ }}` expressions of a workflow, as they would come out on a pull request. Only CI knows some values, such as
// a step's output, and whatever depends on one of those is unknown too.
import { at, parseJson } from "../../core/json.ts";

export const UNKNOWN = Symbol("unknown");

/** By context, such as `matrix`. A missing key is null, as on GitHub, but in `github` and `runner` it is unknown. */
export type Contexts = Record<string, unknown>;

export const ON_A_PULL_REQUEST: Contexts = {
  github: {
    event_name: "pull_request",
    ref: "refs/pull/1/merge",
    ref_name: "1/merge",
    ref_type: "branch",
    head_ref: "feature",
    actor: "afk",
    workspace: ".",
    event: { action: "synchronize", pull_request: { draft: false, merged: false, labels: [], user: { login: "afk" } } },
  },
  runner: { os: "Linux" },
};

const TOKEN = /'(?:[^']|'')*'|-?\d[\d.]*|[\w-]+(?:\.(?:[\w-]+|\*)|\['[^']*'\])*|[=!<>]=|&&|\|\||\S/g;
const MOST_TOKENS = 500;
const LITERALS = new Map([
  ["true", true],
  ["false", false],
  ["null", null],
]);

const textOf = (value: unknown): string => String(value ?? "");
const folded = (value: unknown): string => textOf(value).toLowerCase();

const FUNCTIONS = new Map<string, (...values: unknown[]) => unknown>([
  ["always", () => true],
  ["success", () => true],
  ["failure", () => false],
  ["cancelled", () => false],
  ["contains", (all, one) => (Array.isArray(all) ? all.map(folded) : folded(all)).includes(folded(one))],
  ["startswith", (text, start) => folded(text).startsWith(folded(start))],
  ["endswith", (text, end) => folded(text).endsWith(folded(end))],
  ["format", (text, ...values) => textOf(text).replace(/\{(\d+)\}/g, (_, index) => textOf(values[index]))],
  ["fromjson", (text) => parseJson(textOf(text)) ?? UNKNOWN],
]);

function lookUp(path: string, contexts: Contexts): unknown {
  const [name = "", ...keys] = path.split(/\.|\['|'\]/).filter(Boolean);
  let value = Object.hasOwn(contexts, name) ? contexts[name] : UNKNOWN;
  for (const key of keys) {
    if (value === UNKNOWN || Array.isArray(value)) break;
    value = at(value, key) ?? (Object.hasOwn(ON_A_PULL_REQUEST, name) ? UNKNOWN : null);
  }
  return value;
}

function compare(left: unknown, operator: string, right: unknown): unknown {
  if (left === UNKNOWN || right === UNKNOWN || !/^[=!]=$/.test(operator)) return UNKNOWN;
  const isSame = folded(left) === folded(right) || (!left && !right);
  return isSame === (operator === "==");
}

export function evaluate(expression: string, contexts: Contexts): unknown {
  const tokens = expression.match(TOKEN) ?? [];
  if (tokens.length > MOST_TOKENS) return UNKNOWN;
  const take = (token: string): boolean => tokens[0] === token && tokens.shift() !== undefined;

  function operand(): unknown {
    const token = tokens.shift() ?? "";
    if (token === "!") {
      const value = operand();
      return value === UNKNOWN ? value : !value;
    }
    if (token === "(") {
      const value = either();
      return take(")") ? value : UNKNOWN;
    }
    if (token.startsWith("'")) return token.slice(1, -1).replaceAll("''", "'");
    if (/^-?\d/.test(token)) return Number(token);
    if (!take("(")) return LITERALS.has(token) ? LITERALS.get(token) : lookUp(token, contexts);
    const values: unknown[] = [];
    while (tokens.length > 0 && !take(")")) if (!take(",")) values.push(either());
    const call = FUNCTIONS.get(token.toLowerCase());
    return call && !values.includes(UNKNOWN) ? call(...values) : UNKNOWN;
  }

  function comparison(): unknown {
    const left = operand();
    return /^([=!<>]=|[<>])$/.test(tokens[0] ?? "") ? compare(left, tokens.shift() ?? "", operand()) : left;
  }

  function both(): unknown {
    let value = comparison();
    while (take("&&")) {
      const right = comparison();
      // Whatever the left side is, a false right side makes the whole false.
      if (value) value = value === UNKNOWN && right ? UNKNOWN : right;
    }
    return value;
  }

  function either(): unknown {
    let value = both();
    while (take("||")) {
      const right = both();
      value ||= right;
    }
    return value;
  }

  const value = either();
  return tokens.length === 0 ? value : UNKNOWN;
}

const EXPRESSION = /\$\{\{(.{0,2000}?)\}\}/gs;

/** A value of the file with its expressions filled in. An unknown one stays as it is written. */
export const filledIn = (value: unknown, contexts: Contexts): string =>
  textOf(value).replace(EXPRESSION, (written, expression) => {
    const result = evaluate(expression, contexts);
    return result === UNKNOWN ? written : textOf(result);
  });

export const isUnknown = (text: string): boolean => text.includes("${{");

/** A value that may be one whole expression, such as a matrix from `fromJSON`. */
export function evaluated(value: unknown, contexts: Contexts): unknown {
  const expression = typeof value === "string" && value.match(/^\s*\$\{\{(.*)\}\}\s*$/s)?.[1];
  return expression ? evaluate(expression, contexts) : value;
}

/** An unknown `if`, such as "the web folder has changed", holds on some pull requests, and so counts as true. */
export const mayHold = (condition: unknown, contexts: Contexts): boolean =>
  condition === undefined || Boolean(evaluate(textOf(condition).replace(/\$\{\{|\}\}/g, ""), contexts));
