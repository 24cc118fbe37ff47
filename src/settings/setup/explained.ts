// What `afk setup` says of its proposal: where each line comes from, and what it left out.
import { groupBy } from "../../core/group.ts";
import { shortened } from "../../core/typed.ts";
import { isTest } from "../ci/commands.ts";
import type { LeftOut, Service } from "../ci/workflows.ts";
import type { Proposal, Proposed } from "./proposals.ts";

const WIDTH = 74;
const SHOWN_FOR_A_REASON = 5;

/** Each text with its source beside it, in two columns. */
function withSources(rows: { text: string; from: string }[], width: number): string[] {
  const sources = rows.map(({ from }) => shortened(from, 34));
  const room = width - 2 - Math.max(...sources.map((source) => source.length));
  const texts = rows.map(({ text }) => shortened(text, room));
  const widest = Math.max(...texts.map((text) => text.length));
  return texts.map((text, index) => `  ${text.padEnd(widest)}  ${sources[index]}`);
}

export const explained = (key: string, lines: Proposed[]): string[] => [`${key}:`, ...withSources(lines, WIDTH)];

function leftOutNote(leftOut: LeftOut[]): string {
  const groups = [...groupBy(leftOut, ({ why }) => why)].flatMap(([why, all]) => {
    const shown = all.slice(0, SHOWN_FOR_A_REASON).map(({ what, from }) => ({ text: what, from }));
    const more = all.length > shown.length ? [`  and ${all.length - shown.length} more`] : [];
    return [`What ${why}:`, ...withSources(shown, WIDTH - 4), ...more];
  });
  return ["These parts of CI are left out.", ...groups].join("\n");
}

/** The port is not opened unasked: on this machine it may lead to a database whose data matters. */
function servicesNote(services: Service[]): string {
  const names = services.map(({ image }) => shortened(image, 30)).join(" and ");
  const ports = new Set(services.map(({ port = "PORT" }) => `"localhost:${port}"`));
  return [
    `CI starts ${names} for this check. Start your own, with data that a run may destroy, and add this to afk.yaml:`,
    `  sandbox: { hosts: [${[...ports].join(", ")}] }`,
  ].join("\n");
}

export const notesOn = ({ check, leftOut, services }: Proposal): string[] => [
  ...(leftOut.length > 0 ? [leftOutNote(leftOut)] : []),
  ...(services.length > 0 ? [servicesNote(services)] : []),
  ...(check.some(({ command }) => isTest(command)) ? [] : ["The check seems to run no tests. Add yours to it."]),
];
