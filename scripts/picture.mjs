// Draws docs/plan.svg from what the built `afk plan` prints in a terminal, in a throwaway repo with a stand-in service.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { withWorld } from "../test/kit/world.mjs";
import { root } from "./schemas.mjs";

const COLUMNS = 80;
const CELL = { width: 8.4, height: 19 };
const PADDING = 18;
const ESCAPE = "\u001b";
const STYLES = {
  1: 'font-weight="bold" fill="#ffffff"',
  2: 'fill="#8b949e"',
  31: 'fill="#ff7b72"',
  32: 'fill="#56d364"',
  33: 'fill="#e3b341"',
  36: 'fill="#56c2d6"',
};

const slices = (...tags) => tags.map((verifyAfter) => ({ verifyAfter }));
const PRDS = [
  { number: 23, title: "Billing webhooks retry", slices: slices("ci", "ci", "local-run") },
  { number: 41, title: "Search re-indexing", slices: slices("ci", "ci") },
  { number: 58, title: "OAuth device flow", slices: slices("ci", "staging") },
  { number: 62, title: "Export orders as CSV", slices: slices("ci", "ci", "ci", "ci") },
];

/** A night that was booked, and then a change of mind. */
async function planOnScreen(w) {
  await w.book(["023", "058"]);
  w.select(["041", "023", "062"]);
  // With CI set there is no spinner, so the output is nothing but the plan.
  const { code, raw } = await w.terminal("plan", { columns: COLUMNS, env: { CI: "true" } });
  if (code !== 0) throw new Error(`afk plan failed:\n${raw}`);
  const lines = raw.trimEnd().split("\r\n");
  return lines.slice(lines.findIndex((line) => line.includes("night of")));
}

const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** Every word is placed on its own columns, so the picture lines up in whatever font the viewer has. */
function draw(line, row) {
  const top = PADDING + row * CELL.height;
  const shapes = [];
  let column = 0;
  for (const piece of `0m${line}`.split(`${ESCAPE}[`)) {
    const [, code, text] = piece.match(/^(\d+)m(.*)/);
    const style = STYLES[code] ? ` ${STYLES[code]}` : "";
    for (const { 0: word, index } of text.matchAll(/█+|[^█ ]+/g)) {
      const x = (PADDING + (column + index) * CELL.width).toFixed(1);
      const width = (word.length * CELL.width).toFixed(1);
      shapes.push(
        word.startsWith("█")
          ? `<rect x="${x}" y="${top + 2}" width="${width}" height="${CELL.height - 3}"${style}/>`
          : `<text x="${x}" y="${top + 14}" textLength="${width}"${style}>${escaped(word)}</text>`,
      );
    }
    column += text.length;
  }
  return shapes.join("");
}

if (!process.env.AFK_BIN) execFileSync(process.execPath, [`${root}scripts/build.mjs`], { stdio: "inherit" });
const lines = ["$ afk plan", ...(await withWorld({ prds: PRDS }, planOnScreen))];
const size = `width="${COLUMNS * CELL.width + 2 * PADDING}" height="${lines.length * CELL.height + 2 * PADDING}"`;
writeFileSync(
  `${root}docs/plan.svg`,
  `<svg xmlns="http://www.w3.org/2000/svg" ${size} role="img">
<title>afk plan: the night's timetable, its changes and a timeline</title>
<rect ${size} rx="8" fill="#0d1117"/>
<g font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="14" fill="#d0d7de">
${lines.map(draw).filter(Boolean).join("\n")}
</g>
</svg>
`,
);
console.log("Wrote docs/plan.svg");
