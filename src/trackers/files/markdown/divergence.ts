import { groupBy } from "../../../core/group.ts";
import { count, printable, shellWord } from "../../../core/text.ts";
import type { Reason } from "../../../generated/schemas.ts";
import type { Checkout, Divergence, Files } from "../../../git/checkout-port.ts";
import type { Prd } from "../../../model/prd.ts";
import { parseDocument } from "../../text/document.ts";
import { attempt } from "../attempt.ts";
import { ROOT } from "./layout.ts";
import type { StatusReader } from "./status.ts";
import { commentSections, withFenceClosed } from "./thread.ts";

/** What a worker acts on: the text without comments, blank lines, line ends and, given a reader, the status. */
function substance(text: string, statusOf: StatusReader | undefined): string {
  const field = statusOf?.(parseDocument(text))?.field;
  const rest = field ? text.slice(0, field.start) + text.slice(field.start + field.value.length) : text;
  const doc = withFenceClosed(parseDocument(rest));
  const comments = new Set(commentSections(doc).flatMap(({ heading, body }) => [heading, ...body]));
  const kept = doc.lines.filter((line) => !comments.has(line)).map((line) => line.text.trimEnd());
  return kept.filter(Boolean).join("\n");
}

function differs(files: Files, { path, onOrigin }: Divergence, statusOf: StatusReader | undefined): boolean {
  const unreadable: Reason[] = [];
  const here = attempt(unreadable, () => files.read(path));
  // A file that cannot be read as text, such as an image, counts as changed, since git reports it.
  if (unreadable.length > 0) return true;
  if (here === undefined || onOrigin === undefined) return here !== onOrigin;
  return substance(here, statusOf) !== substance(onOrigin, statusOf);
}

function reasonFor(side: Divergence["side"], [first = "", ...more]: string[]): Reason {
  const files = printable(first) + (more.length > 0 ? ` and ${count(more.length, "more file")}` : "");
  return side === "behind"
    ? { code: side, message: `Origin has changed ${files}`, fix: "Pull first: git pull" }
    : { code: side, message: `Origin lacks your changes to ${files}`, fix: "Commit them, then push: git push" };
}

function ignoredReason(path: string): Reason {
  const shown = printable(path);
  return {
    code: "not-pushed",
    message: `Git ignores ${shown}, so no worker would see it`,
    fix: `Take it out of .gitignore, then commit and push. To find the rule: git check-ignore -v ${shellWord(shown)}`,
  };
}

/** Gives the reasons why a worker's clone would not hold a PRD as it stands here. */
export async function divergenceReasons(checkout: Checkout, statusOf: StatusReader): Promise<(prd: Prd) => Reason[]> {
  const divergence = await checkout.divergence(ROOT);
  const folderOf = (path: string) => path.split("/")[1] ?? "";
  const changedIn = groupBy(divergence.files, ({ path }) => folderOf(path));
  const ignoredIn = groupBy(divergence.ignored, folderOf);
  return (prd) => {
    const { folder = "" } = prd;
    const needed = [prd, ...prd.slices.filter(({ open }) => open)];
    const ignored = [...(ignoredIn.get("") ?? []), ...(ignoredIn.get(folder) ?? [])].find((path) =>
      needed.some(({ where }) => where === path || (path.endsWith("/") && where.startsWith(path))),
    );
    if (ignored) return [ignoredReason(ignored)];

    const changed = (changedIn.get(folder) ?? []).filter((file) =>
      differs(checkout, file, file.path === prd.where ? statusOf : undefined),
    );
    return (["not-pushed", "behind"] as const).flatMap((side) => {
      const paths = changed.filter((file) => file.side === side).map(({ path }) => path);
      return paths.length > 0 ? reasonFor(side, paths) : [];
    });
  };
}
