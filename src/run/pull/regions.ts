// A PR's body has afk's doubts, then a description, then afk's evidence. afk rewrites only what stands between its own
// markers, so a person's words stay.
import { digest } from "../../core/digest.ts";

type Markers = readonly [start: string, end: string];
const DOUBTS: Markers = ["<!-- afk:doubts -->", "<!-- /afk:doubts -->"];
const EVIDENCE: Markers = ["<!-- afk:start -->", "<!-- afk:end -->"];

function around(body: string, [start, end]: Markers): [before: string, after: string] {
  const [from, to] = [body.indexOf(start), body.lastIndexOf(end)];
  return from < 0 || to < from ? [body, ""] : [body.slice(0, from), body.slice(to + end.length)];
}

const withoutDoubts = (body: string): string => around(body, DOUBTS).join("");

export const descriptionOf = (body = ""): string => around(withoutDoubts(body), EVIDENCE)[0].trim();

/** It tells whether a person has edited the description. GitHub's editor changes the line ends of all that it saves. */
const sealOf = (description: string): string => `<!-- afk:described ${digest(description.replaceAll("\r", ""))} -->`;
const SEAL = /<!-- afk:described \w+ -->/;

/** It tells whether a person has edited the title. */
export const titleSealOf = (title: string): string => `<!-- afk:titled ${digest(title)} -->`;
const TITLE_SEAL = /<!-- afk:titled \w+ -->/;

interface Regions {
  /** Where afk gives the PR a title now. Otherwise the seal of its last one stays. */
  title?: string;
  doubts: string;
  /** For a new PR, or one whose description no person has touched. */
  description?: string;
  evidence: string;
}

export function withRegions(existing: string, { title, doubts, description, evidence }: Regions): string {
  const current = descriptionOf(existing);
  const seal = existing.match(SEAL)?.[0];
  const isOwn = seal ? seal === sealOf(current) : current === "";
  const text = (isOwn && description) || current;
  const marked = ([start, end]: Markers, ...parts: (string | false | undefined)[]) =>
    [start, ...parts, end].filter(Boolean).join("\n\n");
  const titleSeal = title ? titleSealOf(title) : existing.match(TITLE_SEAL)?.[0];
  const parts = [
    doubts && marked(DOUBTS, doubts),
    text,
    // The seal of a description that a person has removed stays, so that none is put back.
    marked(EVIDENCE, evidence, titleSeal, text === "" ? seal : isOwn && sealOf(text)),
  ];
  return parts.filter(Boolean).join("\n\n") + around(withoutDoubts(existing), EVIDENCE)[1];
}
