import { slug } from "../core/text.ts";
import type { Prd } from "./prd.ts";

const LONGEST_TITLE = 40;

/**
 * `feature/<id>-<title>`, of letters, digits and hyphens alone, so that git and the shell take it as it is.
 * An id that is a folder's name often says what the title says, and then it is not said twice.
 */
export function branchName({ id, title }: Pick<Prd, "id" | "title">): string {
  const name = slug(id) || "prd";
  const ascii = slug(title).replace(/[^a-z0-9]+/g, " ");
  const words = slug(ascii.trim().slice(0, LONGEST_TITLE)) || "work";
  if (`-${name}-`.includes(`-${words}-`)) return `feature/${name}`;
  return `feature/${words.startsWith(`${name}-`) ? words : `${name}-${words}`}`;
}
