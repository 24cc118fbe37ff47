// HTML in which every value is text, unless it was made here.
import { printable } from "../../core/text.ts";

export class Html {
  constructor(readonly source: string) {}
}

type HtmlPart = Html | string | number | false | undefined | HtmlPart[];

function sourceOf(part: HtmlPart): string {
  if (part instanceof Html) return part.source;
  if (Array.isArray(part)) return part.map(sourceOf).join("");
  if (part === false || part === undefined) return "";
  const text = String(part).split("\n").map(printable).join("\n");
  return text.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

export const html = (literals: TemplateStringsArray, ...parts: HtmlPart[]): Html =>
  new Html(literals.map((literal, index) => literal + sourceOf(parts[index])).join(""));

/** Anything but a plain `https:` URL is shown as the text that it is. */
export function link(url: string, label: HtmlPart): Html {
  const isSafe = /^https:\/\/[^\s/@\\]+(?:\/\S*)?$/.test(url) && URL.canParse(url);
  return isSafe ? html`<a href="${url}" rel="noreferrer">${label}</a>` : html`<code>${url}</code>`;
}

export const percent = (part: number, whole: number): string => `${((100 * part) / whole).toFixed(2)}%`;
