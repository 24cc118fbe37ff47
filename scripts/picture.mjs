// Draws docs/morning.svg from what the built `afk status` prints in a terminal, after a made-up night in a throwaway repo.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { MORNING } from "../test/kit/fixtures.mjs";
import { LOCAL, mixedNight, SHOP } from "../test/kit/morning.mjs";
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

async function morningOnScreen(w) {
  const inspected = ([path, entry]) => [path, entry.replace(/^checked: .*/m, "$&\ninspected: yes")];
  w.writeLedger(Object.fromEntries(Object.entries(mixedNight(w)).map(inspected)));
  // With CI set there is no spinner, so the output is nothing but the status.
  const { code, raw } = await w.terminal("status", { columns: COLUMNS, env: { CI: "true" } });
  if (code !== 0) throw new Error(`afk status failed:\n${raw}`);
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
    for (const { 0: word, index } of text.matchAll(/\S+/g)) {
      const x = (PADDING + (column + index) * CELL.width).toFixed(1);
      const width = (word.length * CELL.width).toFixed(1);
      shapes.push(`<text x="${x}" y="${top + 14}" textLength="${width}"${style}>${escaped(word)}</text>`);
    }
    column += text.length;
  }
  return shapes.join("");
}

if (!process.env.AFK_BIN) execFileSync(process.execPath, [`${root}scripts/build.mjs`], { stdio: "inherit" });
const lines = ["$ afk status", ...(await withWorld({ prds: SHOP, files: LOCAL, now: MORNING }, morningOnScreen))];
const size = `width="${COLUMNS * CELL.width + 2 * PADDING}" height="${lines.length * CELL.height + 2 * PADDING}"`;
writeFileSync(
  `${root}docs/morning.svg`,
  `<svg xmlns="http://www.w3.org/2000/svg" ${size} role="img">
<title>afk status: six runs of one night, each with what to do about it</title>
<rect ${size} rx="8" fill="#0d1117"/>
<g font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="14" fill="#d0d7de">
${lines.map(draw).filter(Boolean).join("\n")}
</g>
</svg>
`,
);
console.log("Wrote docs/morning.svg");
