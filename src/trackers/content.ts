import type { VerifyAfter } from "../generated/schemas.ts";
import type { Prd, Slice } from "../model/prd.ts";
import { type BlockerRef, parseBlockers } from "./blockers.ts";
import { storiesCovered, storiesOf } from "./stories.ts";
import { type Doc, parseDocument, prose } from "./text/document.ts";
import { fields, key, listField } from "./text/fields.ts";
import { sections } from "./text/sections.ts";
import { typeNamedIn } from "./titles.ts";

export { prdTitle, sliceHeading } from "./titles.ts";

/** What a slice's body says. Its title may name a type too: see `sliceType`. */
export type SliceText = Pick<Slice, "type" | "verifyAfter" | "stories"> & { blockers: BlockerRef[] };

const TYPE = key("type", "类型");
const VERIFY_AFTER = key("verify after");
const BLOCKED_BY = key("blocked by");
/** A second tag after the first is the unfilled template. */
const TAG =
  /^[^\p{L}\p{N}]*(?:(ci)|(staging)|local[ _-]?run)(?![a-z\d-])(?![\s`*\\]*(?:[|/]|or)[\s`*]*(?:ci|local|staging))/iu;

/** From its title, its body and its state. Whichever says that it needs a person wins. */
export function sliceType(title: Slice["type"], body: Slice["type"], ready: boolean, roles: string[]): Slice["type"] {
  if (body === "hitl" || (!ready && roles.includes("ready-for-human"))) return "hitl";
  return title === "unmarked" ? body : title;
}

function typeOf(doc: Doc): Slice["type"] {
  for (const { value } of fields(doc, TYPE)) {
    const type = typeNamedIn(value);
    if (type !== "unmarked") return type;
  }
  return "unmarked";
}

function verifyAfterOf(doc: Doc): VerifyAfter {
  for (const { value } of fields(doc, VERIFY_AFTER)) {
    const [tag, ci, staging] = TAG.exec(value) ?? [];
    if (tag) return ci ? "ci" : staging ? "staging" : "local-run";
  }
  return null;
}

export function sliceTextOf(doc: Doc): SliceText {
  return {
    type: typeOf(doc),
    verifyAfter: verifyAfterOf(doc),
    stories: storiesCovered(doc),
    blockers: parseBlockers(listField(doc, BLOCKED_BY)),
  };
}

export const readSliceText = (text: string): SliceText => sliceTextOf(parseDocument(text));

export const readStories = (text: string): Prd["stories"] => storiesOf(parseDocument(text));

export const readVerifyAfter = (text: string): VerifyAfter => verifyAfterOf(parseDocument(text));

/** The body of the first section of that name, without its code blocks. */
export function sectionText(text: string, name: string): string | undefined {
  const [section] = sections(parseDocument(text), name);
  return section && prose(section.body).trim();
}
