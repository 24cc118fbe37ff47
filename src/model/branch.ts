import { slug } from "../core/text.ts";
import type { Prd } from "./prd.ts";

const LONGEST_TITLE = 40;

const NOT_ALLOWED = /^$|^[-/]|[\p{Cc} ~^:?*[\\]|\.\.|@\{|\/\/|(^|\/)\.|\.lock(\/|$)|[./]$/u;

export const isBranchName = (name: string): boolean => !NOT_ALLOWED.test(name);

const DEFAULT_PATTERN = "feature/{id}-{title}";

/**
 * Fills in the id and the title, as letters, digits and hyphens alone, so that git and the shell take them as they are.
 * An id that is a folder's name often says what the title says, and then it is not said twice.
 */
export function branchName({ id, title }: Pick<Prd, "id" | "title">, pattern = DEFAULT_PATTERN): string {
  const name = slug(id) || "prd";
  const ascii = slug(title).replace(/[^a-z0-9]+/g, " ");
  const words = slug(ascii.trim().slice(0, LONGEST_TITLE)) || "work";
  const isSaid = `-${name}-`.includes(`-${words}-`);
  const both = isSaid ? name : words.startsWith(`${name}-`) ? words : `${name}-${words}`;
  return pattern.replace("{id}-{title}", both).replaceAll("{id}", name).replaceAll("{title}", words);
}
