// A PR's body has afk's doubts, then a description, then afk's evidence. Hidden seals tell what afk wrote, and it
// replaces nothing else, so a person's words stay wherever they put them.
import { diffArrays } from "diff";
import { digest } from "../../core/digest.ts";
import { joined } from "../../core/text.ts";
import { inert } from "../words.ts";

interface Block {
  markers: [start: string, end: string];
  /** The name of the seal that has a digest for each of its lines. */
  seal: string;
}
const DOUBTS: Block = { markers: ["<!-- afk:doubts -->", "<!-- /afk:doubts -->"], seal: "doubted" };
const EVIDENCE: Block = { markers: ["<!-- afk:start -->", "<!-- afk:end -->"], seal: "wrote" };

const sealNamed = (name: string, flags = ""): RegExp => new RegExp(`<!-- afk:(?:${name}) ([\\da-f ]+) -->`, flags);

/** GitHub's editor changes the line ends of all that it saves. */
const linesIn = (text: string): string[] => text.split(/\r?\n/);
const lineDigest = (line: string): string => digest(line.trim()).slice(0, 6);

function written({ markers: [start, end], seal }: Block, text: string, ...seals: (string | false | undefined)[]) {
  const digests = [start, ...linesIn(text).filter((line) => line.trim()), end].map(lineDigest);
  return joined("\n\n", [start, text, joined("", [`<!-- afk:${seal} ${digests.join(" ")} -->`, ...seals]), end]);
}

/** An earlier `Closes #4` in it may no longer be true, so it closes nothing. */
const folded = (text: string): string =>
  text &&
  joined("\n\n", [
    "<details><summary>Earlier text, which somebody may have edited</summary>",
    inert(text),
    "</details>",
  ]);

/**
 * The text before a block, the lines in it that afk did not write, and the text after it. The sealed lines are found by
 * a diff, so a marker may be missing or doubled. In a block with no seal, only the markers are surely afk's.
 */
function without(body: string, { markers, seal }: Block): [before: string, inside: string, after: string] {
  const sealed = body.match(sealNamed(seal))?.[1]?.split(" ");
  const lines = linesIn(body.replace(sealNamed(`${seal}|titled|described`, "g"), ""));
  const gaps: string[][] = [[]];
  for (const { added, removed, count } of diffArrays(sealed ?? markers.map(lineDigest), lines.map(lineDigest))) {
    if (removed) continue;
    const taken = lines.splice(0, count);
    if (added) gaps.at(-1)?.push(...taken.filter((line) => !markers.includes(line.trim())));
    else gaps.push([]);
  }
  const [before = "", ...rest] = gaps.map((gap) =>
    gap
      .join("\n")
      .replace(/^\s*\n/, "")
      .trimEnd(),
  );
  const inside = joined("\n\n", rest.slice(0, -1));
  return [before, sealed ? inside : folded(inside), rest.at(-1) ?? ""];
}

/** `added` is all that people wrote outside the description. */
function partsOf(body: string): { description: string; added: string } {
  const [above, amongDoubts, below] = without(body, DOUBTS);
  const [description, amongEvidence, footer] = without(joined("\n\n", [above, below]), EVIDENCE);
  return { description: description.trim(), added: joined("\n\n", [amongDoubts, amongEvidence, footer]) };
}

export const descriptionOf = (body = ""): string => partsOf(body).description;

/** It tells whether a person has edited the description. */
const sealOf = (description: string): string => `<!-- afk:described ${digest(description.replaceAll("\r", ""))} -->`;

/** It tells whether a person has edited the title. */
export const titleSealOf = (title: string): string => `<!-- afk:titled ${digest(title)} -->`;

/** `current` is the body's description, for a caller that has it already. */
export function hasOwnDescription(body: string, current = descriptionOf(body)): boolean {
  const seal = body.match(sealNamed("described"))?.[0];
  return seal ? seal === sealOf(current) : current === "";
}

interface Regions {
  /** Where afk gives the PR a title now. Otherwise the seal of its last one stays. */
  title?: string;
  doubts: string;
  /** For a new PR, or one whose description no person has touched. */
  description?: string;
  evidence: string;
}

export function withRegions(existing: string, { title, doubts, description, evidence }: Regions): string {
  const current = partsOf(existing);
  const isOwn = hasOwnDescription(existing, current.description);
  const text = (isOwn && description) || current.description;
  const titleSeal = title ? titleSealOf(title) : existing.match(sealNamed("titled"))?.[0];
  // The seal of a description that a person has removed stays, so that none is put back.
  const seal = text === "" ? existing.match(sealNamed("described"))?.[0] : isOwn && sealOf(text);
  return joined("\n\n", [
    doubts && written(DOUBTS, doubts),
    text,
    written(EVIDENCE, evidence, titleSeal, seal),
    current.added,
  ]);
}
