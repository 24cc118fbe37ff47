import type { ErrorObject } from "ajv";
import schema from "../../../schemas/selection.schema.json" with { type: "json" };
import settingsSchema from "../../../schemas/settings.schema.json" with { type: "json" };
import { fold, quoted } from "../../core/text.ts";
import type { Diagnostic } from "../../generated/schemas.ts";
import { isSelectionFile } from "../../generated/selection.js";
import { SETTINGS_FILE } from "../files.ts";
import type { Format, Shape } from "../yaml/format.ts";

export const MAX_PRDS = schema.properties.prds.maxItems;
/** Not a constant, since formatting a number loads locale data, which would slow every plan. */
const most = () => MAX_PRDS.toLocaleString("en-US");
const ITEM = '- { prd: "041", model: opus, note: "Keep the old URL." }';
const WISHES = new Map([
  ["note", ITEM],
  ["unlock", '- { prd: "041", unlock: [.github/workflows] }'],
  ["mend", '- { prd: "041", mend: true }'],
]);

/** An example, where the key is one that a single PRD may have. */
export const itemWith = (key: string): string | undefined => WISHES.get(key);

const examples = {
  night: "night: 2027-01-14",
  nights: "nights: 3",
  timezone: "timezone: America/New_York",
  window: 'window: { start: "20:00", end: "08:00" }',
  model: "model: MODEL_ID",
  owner: "owner: you@example.com",
  prds: 'prds: ["041", "023"]',
};

const NOT_A_NAME = {
  summary: "This item is not a PRD's name",
  fix: `Give its number or folder name, like - "041", and put a title after a #. With a model or a note, write ${ITEM}`,
};

function explain({ keyword, instancePath, params }: ErrorObject): Diagnostic | undefined {
  const [, key, item, part] = instancePath.split("/");
  const unknown = fold(params.additionalProperty ?? "");
  if (!key && unknown === "note") return { summary: "A note belongs to one PRD", fix: `Under prds:, write ${ITEM}` };
  if (!key && (unknown === "unlock" || unknown === "mend"))
    return { summary: `Here, ${unknown} belongs to one PRD`, fix: `Under prds:, write ${itemWith(unknown)}` };
  const inSettings = Object.hasOwn(settingsSchema.properties, unknown)
    ? { summary: `Unknown key ${quoted(params.additionalProperty)}`, fix: `Move it to ${SETTINGS_FILE}.` }
    : undefined;
  if (!key) return inSettings;
  if (key !== "prds") return undefined;
  if (keyword === "maxItems") {
    const fix = "List only the next ones to run: twelve hours hold six.";
    return { summary: `The file lists more than ${most()} PRDs`, fix };
  }
  if (item === undefined) {
    const fix = `Give each PRD a line that starts with a dash and a space, or write ${examples.prds}`;
    return { summary: "prds is not a list", fix };
  }
  if (part === "unlock" || part === "mend")
    return { summary: `This ${part} has the wrong form`, fix: `Write it like ${itemWith(part)}` };
  if (part && part !== "prd") return { summary: `This ${part} is not text`, fix: "Put it in quotes." };
  // A key with a digit is a PRD with its title, as in `- 41: Search`.
  if (keyword !== "additionalProperties" || /\d|^(id|number|issue|name)$/.test(unknown)) return NOT_A_NAME;
  return inSettings;
}

export const SELECTION_FORMAT: Format = {
  shape: schema as Shape,
  validate: isSelectionFile,
  examples,
  verbatim: ["note"],
  syntaxFix: 'Line up the dashes under prds:, put a space after each colon and dash, and quote a # as in "#23".',
  overfull: (file) => ({ summary: `${file} holds too much to be a selection`, fix: `List at most ${most()} PRDs.` }),
  keyless: (file, isEmpty) => ({
    summary: isEmpty ? `${file} is empty` : `${file} is not a selection`,
    detail: "It needs a night: line and a prds: list.",
    fix: "Write it afresh:",
    command: "afk init --force",
  }),
  explain,
};
