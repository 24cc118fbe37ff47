// What the JSON Schema finds wrong, in the user's terms.
import type { ErrorObject } from "ajv";
import { at } from "../../core/json.ts";
import { nearest } from "../../core/nearest.ts";
import { fold, quoted } from "../../core/text.ts";
import type { Diagnostic } from "../../generated/schemas.ts";
import type { Format, Shape } from "./format.ts";
import type { YamlPosition } from "./syntax.ts";

/** A file with more problems than this is probably some other file, so the rest are not shown. */
const MAX_PROBLEMS = 100;

const keysOf = (shape: Shape | undefined): string[] => Object.keys((shape?.items ?? shape)?.properties ?? {});

/** `parent` is the top-level key that it stands under, if any. */
function unknownKey(key: string, parent: string, top: Shape): Diagnostic {
  const summary = `Unknown key ${quoted(key)}`;
  const name = fold(key);
  if (["spacing", "interval", "gap"].includes(name)) {
    const detail = "Slots are always two hours apart, to spread the workers over the account's usage cap.";
    return {
      summary,
      detail: `There is no spacing setting. ${detail}`,
      fix: "Remove it. A longer window holds more PRDs.",
    };
  }
  const here = keysOf(parent ? top.properties?.[parent] : top);
  if (parent && keysOf(top).includes(name))
    return { summary, fix: `It is not part of ${parent}: remove its indentation.` };
  const home = keysOf(top).find((each) => !parent && Object.hasOwn(top.properties?.[each]?.properties ?? {}, name));
  if (home) return { summary, fix: `Indent it under ${home}:` };
  const meant = nearest(key, here);
  return { summary, fix: meant ? `Did you mean ${meant}?` : `Remove it. The keys here are ${here.join(", ")}.` };
}

/** Such as "a, b or c". */
export const oneOfWords = (words: string[]): string =>
  new Intl.ListFormat("en-GB", { type: "disjunction" }).format(words);

function unknownValue(key: string, given: unknown, choices: string[]): Diagnostic {
  const typed = given && typeof given === "string" ? `${quoted(given)} ` : "";
  return { summary: `Unknown value ${typed}for ${key}`, fix: `Write ${oneOfWords(choices)}.` };
}

function explain(
  { keyword, instancePath, params }: ErrorObject,
  data: unknown,
  { shape, examples }: Format,
): Diagnostic {
  const [, key = ""] = instancePath.split("/");
  switch (keyword) {
    case "additionalProperties":
      return unknownKey(params.additionalProperty, key, shape);
    case "required":
      return {
        summary: `The file has no ${params.missingProperty}`,
        fix: `Add it, like ${examples[params.missingProperty]}`,
      };
    case "enum":
      return unknownValue(key, at(data, key), [...new Set<string>(params.allowedValues.map(String))]);
    default:
      return { summary: `The value of ${key} has the wrong form`, fix: `Write it like ${examples[key]}` };
  }
}

/** Whether a required key is missing only because it is misspelt, which has an error of its own. */
const isMisspelt = ({ keyword, instancePath, params }: ErrorObject, all: ErrorObject[]): boolean =>
  keyword === "required" &&
  all.some(
    (other) =>
      other.instancePath === instancePath && nearest(other.params.additionalProperty ?? "", [params.missingProperty]),
  );

export function shapeProblems(data: unknown, format: Format, sourceAt: (path: string) => YamlPosition): Diagnostic[] {
  if (format.validate(data)) return [];
  const errors = (format.validate.errors ?? []).slice(0, MAX_PROBLEMS);
  const problems = errors
    .filter((error) => !isMisspelt(error, errors))
    .map((error) => {
      const key = error.params.additionalProperty ?? error.params.missingProperty;
      const source = sourceAt(key ? `${error.instancePath}/${key}` : error.instancePath);
      return { ...(format.explain(error) ?? explain(error, data, format)), source };
    });
  // One mistake can break several of the schema's rules.
  return [...new Map(problems.map((each) => [`${each.source.line} ${each.summary}`, each])).values()];
}
