import type { VerifyAfter } from "../../generated/schemas.ts";
import type { Slice } from "../../model/prd.ts";
import { sliceBlockersOf } from "./blocked-by.ts";
import type { BlockerRef } from "./blockers.ts";
import { type Doc, parseDocument } from "./document.ts";
import { fields, key } from "./fields.ts";
import { listOf } from "./lists.ts";
import { storiesCovered } from "./stories.ts";
import { marksHitl, typeNamedIn } from "./titles.ts";

/** What a slice's body says. Its title may name a type too: see `sliceType`. */
type SliceText = Pick<Slice, "type" | "verifyAfter" | "stories"> & { blockers: BlockerRef[] };

const TYPE = key("type", "mode", "labels?", "tags?", "类型", "類型", "标签", "標籤");
const TYPE_ITSELF = /^(?:type|[类類]型)/i;
const MOST_TYPES = 50;
const VERIFY_AFTER = key("verify after");
/** A second tag after the first is the unfilled template. */
const TAG =
  /^[^\p{L}\p{N}]*(?:(ci)|(staging)|local[ _-]?run)(?![a-z\d-])(?![\s`*\\]*(?:[|/]|or)[\s`*]*(?:ci|local|staging))/iu;

/** From its title, its body and its state. Whichever says that it needs a person wins. */
export function sliceType(title: Slice["type"], body: Slice["type"], ready: boolean, roles: string[]): Slice["type"] {
  if (body === "hitl" || (!ready && roles.includes("ready-for-human"))) return "hitl";
  return title === "unmarked" ? body : title;
}

/** The first `Type` that names one counts, unless a line of labels marks the slice HITL. */
function typeOf(doc: Doc): Slice["type"] {
  let type: Slice["type"] = "unmarked";
  for (const field of fields(doc, TYPE).slice(0, MOST_TYPES)) {
    if (TYPE_ITSELF.test(field.key)) type = type === "unmarked" ? typeNamedIn(field.value) : type;
    else if (!(field.hidden && field.weak) && listOf(doc, field).lines.some(marksHitl)) return "hitl";
  }
  return type;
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
    blockers: sliceBlockersOf(doc),
  };
}

export const readVerifyAfter = (text: string): VerifyAfter => verifyAfterOf(parseDocument(text));
