// The `key: value` lines of an entry. Models write them too, so order, spacing, case and emphasis are free.

export interface EntryField {
  /** Folded: `run-ts` is `runts`. */
  key: string;
  value: string;
  /** Its index in `linesOf(text)`. */
  line: number;
  /** The lines that continue it, such as those of an RCA. */
  block: string[];
  /** The index of the last line that continues it and is not blank, or else its own. */
  end: number;
}

const KEY = /^[ \t\uFEFF]*(?:[-*] )?[*`]{0,2}([a-z][\w -]{0,30})[*`]{0,2}[ \t]{0,40}:(?:\*\*)?/i;
const ONE_LINERS = new Set("prd trigger slot routine claim outcome pr runts reconciled".split(" "));
const KNOWN = new Set([...ONE_LINERS, "slicesclosed", "slicesneedsinfo", "rca"]);

/** Keys are ASCII, so this is all that folding one takes. */
export const keyOf = (name: string): string => name.toLowerCase().replace(/[ _-]/g, "");

/** Each line with its own line end. */
export const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

export const indentOf = (line: string): number => line.search(/[^ \t]|$/);

export const opensBlock = (value: string): boolean => /^([|>][+-]?)?$/.test(value);

function continues(
  field: EntryField,
  indent: number,
  line: string,
  key: string | undefined,
  seen: Set<string>,
): boolean {
  if (key === undefined) return true;
  if (indentOf(line) > indent) return field.key === "rca" || (!ONE_LINERS.has(field.key) && opensBlock(field.value));
  // An RCA that was not indented runs up to the next field that the entry still lacks.
  const first = field.key === "rca" && opensBlock(field.value) ? field.block.find((text) => text !== "") : undefined;
  return (
    first !== undefined && indentOf(first) <= indent && (!KNOWN.has(key) || (seen.has(key) && key !== "reconciled"))
  );
}

export function readFields(text: string): EntryField[] {
  const fields: EntryField[] = [];
  const seen = new Set<string>();
  let indent = 0;
  for (const [index, raw] of linesOf(text).entries()) {
    const line = raw.trimEnd();
    const [head = "", name] = line.match(KEY) ?? [];
    const key = name && keyOf(name);
    const open = fields.at(-1);
    if (open && continues(open, indent, line, key, seen)) {
      if (line !== "" || open.block.length > 0) open.block.push(line);
      if (line !== "") open.end = index;
    } else if (key) {
      fields.push({ key, value: line.slice(head.length).trim(), line: index, block: [], end: index });
      seen.add(key);
      indent = indentOf(line);
    }
  }
  return fields;
}

/** The last one counts: a writer that does not replace a field appends it. */
export const fieldOf = (fields: EntryField[], key: string): EntryField | undefined =>
  fields.findLast((field) => field.key === key);

/** Whether the value of `reconciled:` says that it is. */
export const isStamp = (value: string): boolean => /^[\s"'`*]*(\d{4}-\d\d-\d\d|yes\b|true\b)/i.test(value);
