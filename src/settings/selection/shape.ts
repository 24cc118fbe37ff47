// What the JSON Schema finds wrong, in the user's terms.

import type { ErrorObject } from "ajv";
import { nearest } from "../../core/nearest.ts";
import { fold } from "../../core/text.ts";
import { quoted } from "../../core/typed.ts";
import type { Diagnostic } from "../../generated/schemas.ts";
import { isSelectionFile } from "../../generated/validators.js";
import type { SelectionDocument } from "./document.ts";
import { KEYS, MAX_PRDS, WINDOW_KEYS } from "./keys.ts";

/** Past this many, the file is not a selection with mistakes but something else. */
const MAX_PROBLEMS = 100;

const EXAMPLES: Record<string, string> = {
  night: "night: 2027-01-14",
  timezone: "timezone: America/New_York",
  window: 'window: { start: "20:00", end: "08:00" }',
  model: "model: MODEL_ID",
  prds: 'prds: ["041", "023"]',
};

function unknownKey(key: string, inWindow: boolean): Diagnostic {
  const summary = `Unknown key ${quoted(key)}`;
  if (["spacing", "interval", "gap"].includes(fold(key))) {
    const detail = "Slots are always two hours apart, to spread the workers over the account's usage cap.";
    return {
      summary,
      detail: `There is no spacing setting. ${detail}`,
      fix: "Remove it. A longer window holds more PRDs.",
    };
  }
  const [here, elsewhere] = inWindow ? [WINDOW_KEYS, KEYS] : [KEYS, WINDOW_KEYS];
  if (elsewhere.includes(fold(key))) {
    return { summary, fix: inWindow ? "It is not part of window: remove its indentation." : "Indent it under window:" };
  }
  const meant = nearest(key, here);
  return { summary, fix: meant ? `Did you mean ${meant}?` : `Remove it. The keys here are ${here.join(", ")}.` };
}

function explain({ keyword, instancePath, params }: ErrorObject): Diagnostic {
  const [, key = "", item] = instancePath.split("/");
  switch (keyword) {
    case "additionalProperties":
      return unknownKey(params.additionalProperty, key === "window");
    case "required":
      return {
        summary: `The file has no ${params.missingProperty}`,
        fix: `Add it, like ${EXAMPLES[params.missingProperty]}`,
      };
    case "enum":
      return {
        summary: `Unknown value for ${key}`,
        fix: `Write ${[...new Set(params.allowedValues.map(String))].join(" or ")}.`,
      };
    case "maxItems":
      return {
        summary: `The file lists more than ${MAX_PRDS.toLocaleString("en-US")} PRDs`,
        fix: "List only the next ones to run: twelve hours hold six.",
      };
  }
  if (key !== "prds")
    return { summary: `The value of ${key} has the wrong form`, fix: `Write it like ${EXAMPLES[key]}` };
  return item === undefined
    ? {
        summary: "prds is not a list",
        fix: `Give each PRD a line that starts with a dash and a space, or write ${EXAMPLES.prds}`,
      }
    : {
        summary: "This item is not a PRD's name",
        fix: 'Give only its number or folder name, like - "041". Put a title after a #.',
      };
}

export function shapeProblems({ data, sourceAt }: SelectionDocument): Diagnostic[] {
  if (isSelectionFile(data)) return [];
  return (isSelectionFile.errors ?? []).slice(0, MAX_PROBLEMS).map((error) => {
    const key = error.params.additionalProperty ?? error.params.missingProperty;
    return { ...explain(error), source: sourceAt(key ? `${error.instancePath}/${key}` : error.instancePath) };
  });
}
