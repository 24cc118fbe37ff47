// What a PRD as a whole has to wait for.

import { isOwnSlice, type PrdBlocker } from "../../../model/prd.ts";
import { prdBlockersOf, sliceBlockersOf } from "../../text/blocked-by.ts";
import type { BlockerRef } from "../../text/blockers.ts";
import { mentionWarnings } from "../../text/mentions.ts";
import type { PrdFolder } from "./folder.ts";
import { folderIn, MISSING, type Outside, partsOf, type Surroundings } from "./surroundings.ts";

const firstFound = (...lookups: Outside[]): Outside => lookups.find(({ state }) => state !== "missing") ?? MISSING;

/** In a hybrid tracker `#12` is issue 12 before it is PRD 12. */
const byName = (name: string, beyond: Surroundings): Outside =>
  firstFound(/^#[1-9]/.test(name) ? beyond.issue(name.slice(1)) : MISSING, beyond.prd(name));

function lookUp(ref: BlockerRef, beyond: Surroundings): Outside {
  switch (ref.kind) {
    case "number":
      return firstFound(beyond.prd(ref.text.replace(/^#.*/, "")), byName(ref.hash ? `#${ref.id}` : ref.id, beyond));
    case "path": {
      const parts = partsOf(ref.path);
      return beyond.file(folderIn(parts) ?? "", parts.at(-1) ?? "");
    }
    case "issue":
      return ref.text.startsWith("http") ? beyond.issue(String(ref.number)) : MISSING;
    case "title": {
      const name = ref.text.replace(/^the | (?:PRD|spec)$|\/$| ?[(（].*| [—–-] .*/gi, "");
      return firstFound(beyond.prd(name), beyond.prdTitled(ref.text));
    }
  }
}

function blockersOf({ prd, doc }: PrdFolder, beyond: Surroundings): PrdBlocker[] {
  const found = new Map<string, PrdBlocker>();
  for (const ref of isOwnSlice(prd) ? sliceBlockersOf(doc) : prdBlockersOf(doc)) {
    const target = lookUp(ref, beyond);
    const other = target.state === "outside" ? target.prd : undefined;
    if (other === prd.id || target.state === "closed") continue;
    const isAlsoSlice =
      ref.kind === "number" && !ref.isPrd && ref.text === ref.id && prd.slices.some(({ id }) => id === ref.id);
    if (other !== undefined && isAlsoSlice) {
      const message = `"${ref.text}" on line ${ref.line} could be PRD ${other}, or this PRD's slice ${ref.text}`;
      prd.warnings.push({ code: "ambiguous", message, where: prd.where, fix: `Write "PRD ${other}", or remove it` });
    }
    if (other === undefined || isAlsoSlice) found.set(ref.text, { kind: "other", text: ref.text });
    else found.set(other, { kind: "prd", id: other });
  }
  return [...found.values()];
}

/** Fills in the PRD's own blockers, and warns where only its prose names one. */
export function linkOrder(folder: PrdFolder, beyond: Surroundings): void {
  const { prd, doc } = folder;
  if (prd.role === "closed") return;
  prd.blockers = blockersOf(folder, beyond);
  const openPrd = (name: string) => {
    // In prose, `#03` is far more often a slice than a PRD.
    const target = name.startsWith("#") ? beyond.issue(name.slice(1)) : beyond.prd(name);
    return target.state === "outside" ? target.prd : undefined;
  };
  prd.warnings.push(...mentionWarnings(prd, doc, openPrd));
}
