import { fold, oneLine } from "../core/text.ts";
import { type Labels, ROLES, type Role } from "../model/prd.ts";
import { withBlock } from "./text/append.ts";
import { endOf, lineEnd, parseDocument } from "./text/document.ts";
import { type Table, tablesOf } from "./text/tables.ts";
import type { TrackerModule } from "./tracker.ts";

/** With the roles that afk has no use for, since they too show which column holds the roles. */
const KNOWN_ROLES = new Set([...ROLES, "needs-triage", "wontfix"].map(fold));

const ROLE_HEADER = /role|canonical|角色/i;
const LABEL_HEADER = /label|tracker|status|string|value|\bours?\b|here|repo|github|local|标签|状态/i;
const PROSE_HEADER = /mean|descri|when|purpose|note|usage|colou?r|\bwho\b|含义|意义|说明|描述|用途/i;

type LabelWords = Pick<TrackerModule["words"], "labelColumn" | "labelPrefix">;

/** A cell's first code span, else its text without markup and remark. */
function nameIn(cell = ""): string {
  const name = cell.match(/^[^`(（]{0,12}`([^`]+)`/)?.[1] ?? cell.replace(/[*"“”]/g, "").split(/[(（]|\s[—–]\s/, 1)[0];
  return oneLine(name ?? "").replace(/^_(.+)_$/, "$1");
}

const roleIn = (cell: string | undefined): string => fold(nameIn(cell));

interface RoleTable extends Table {
  roleColumn: number;
  /** Undefined where the table only explains the labels. */
  labelColumn: number | undefined;
}

function asRoleTable(table: Table, words: LabelWords): RoleTable[] {
  const { header, rows } = table;
  const columns = (rows[0] ?? []).map((_, column) => column);
  const titled = (pattern: RegExp) => (column: number) => pattern.test(header[column] ?? "");
  const withRoles = columns.filter((column) => rows.some((row) => KNOWN_ROLES.has(roleIn(row[column]))));
  const roleColumn = withRoles.find(titled(ROLE_HEADER)) ?? withRoles[0];
  if (roleColumn === undefined) return [];

  const others = columns.filter((column) => column !== roleColumn && !titled(PROSE_HEADER)(column));
  const holdsNames = (column: number) =>
    column > roleColumn && rows.every((row) => /^(?:`[^`]+`|\S*)$/.test(row[column] ?? ""));
  const listsLabels = /^\W*(?:labels?|标签)\W*$/i.test(header[roleColumn] ?? "");
  const labelColumn =
    (words.labelColumn && others.find(titled(words.labelColumn))) ??
    others.find(titled(LABEL_HEADER)) ??
    (listsLabels ? undefined : others.find(holdsNames));
  return [{ ...table, roleColumn, labelColumn }];
}

const roleTables = (text: string, words: LabelWords = {}): RoleTable[] =>
  tablesOf(parseDocument(text)).flatMap((table) => asRoleTable(table, words));

const rowFor = ({ rows, roleColumn }: RoleTable, role: Role): string[] | undefined =>
  rows.find((row) => roleIn(row[roleColumn]) === fold(role));

function labelIn(cell: string | undefined, { labelPrefix }: LabelWords): string | undefined {
  const label = nameIn(cell).replace(labelPrefix ?? "", "");
  return /^(?:[-–—]*|same|none|n\/a)$/i.test(label) ? undefined : label;
}

/** Each role's name in this repo. A role that the file leaves out keeps its own. */
export function readLabels(text = "", words: LabelWords = {}): Labels {
  const tables = roleTables(text, words);
  const labelOf = (role: Role) =>
    tables
      .map((table) => table.labelColumn !== undefined && labelIn(rowFor(table, role)?.[table.labelColumn], words))
      .find(Boolean) || role;
  return Object.fromEntries(ROLES.map((role) => [role, labelOf(role)])) as Labels;
}

const MEANINGS: Record<Role, string> = {
  tracking: "A PRD whose slices are being worked on",
  scheduled: "Booked for an overnight run",
  "in-progress": "A worker has started",
  "ready-for-agent": "An agent can do it unattended",
  "ready-for-human": "It needs a person",
  "needs-info": "It waits for an answer",
};

/** The text with a row for this role, unless it has one. Nothing else changes. */
export function withLabelRow(text: string, role: Role, label: string): string {
  const tables = roleTables(text);
  if (tables.some((table) => rowFor(table, role))) return text;
  const code = (name: string) => `\`${name.replaceAll("|", "\\|")}\``;
  const line = (cells: string[]) => `| ${cells.join(" | ")} |`;
  const table = tables.find(({ labelColumn }) => labelColumn !== undefined) ?? (label === role ? tables[0] : undefined);
  if (!table) {
    const rows = [
      ["Role", "Label", "Meaning"],
      ["---", "---", "---"],
      [code(role), code(label), MEANINGS[role]],
    ];
    return withBlock(text, rows.map(line));
  }
  const cells = (table.rows[0] ?? []).map((_, column) => {
    if (column === table.roleColumn) return code(role);
    const title = table.header[column] ?? "";
    if (column === table.labelColumn || (LABEL_HEADER.test(title) && !PROSE_HEADER.test(title))) return code(label);
    return /mean|descri|含义|说明/i.test(title) ? MEANINGS[role] : "";
  });
  const at = endOf(table.last);
  return text.slice(0, at) + lineEnd(parseDocument(text)) + line(cells) + text.slice(at);
}
