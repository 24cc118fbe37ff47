// What `afk setup` says of its proposal: where each line comes from, and what it left out.
import { groupBy } from "../../core/group.ts";
import { oneLine, shortened } from "../../core/text.ts";
import { isTest } from "../ci/commands.ts";
import { type CiService, type LeftOut, WHOLE } from "../ci/workflows.ts";
import type { Proposal, Proposed } from "./proposals.ts";

/** What is left of 80 columns within the list of settings, and within a note. */
const ROOM = { setting: 76, note: 70 };
const SHOWN_OF_A_JOB = 6;

/** Each run of lines stands below its source. */
export const explained = (key: string, lines: Proposed[]): string[] => [
  `${key}:`,
  ...lines.flatMap(({ text, from }, index) => [
    ...(from === lines[index - 1]?.from ? [] : [`  ${shortened(`# from ${from}`, ROOM.setting)}`]),
    `  ${shortened(text, ROOM.setting)}`,
  ]),
];

function leftOutNote(leftOut: LeftOut[]): string {
  const line = ({ what, why }: LeftOut) =>
    `  ${what === WHOLE ? what : `\`${shortened(what, Math.max(20, ROOM.note - why.length - 3))}\``} ${oneLine(why)}`;
  const jobs = [...groupBy(leftOut, ({ from }) => from)].flatMap(([from, all]) => {
    const more = all.length > SHOWN_OF_A_JOB ? [`  and ${all.length - SHOWN_OF_A_JOB} more`] : [];
    return [shortened(from, ROOM.note), ...all.slice(0, SHOWN_OF_A_JOB).map(line), ...more];
  });
  return ["These parts of CI are left out.", ...jobs].join("\n");
}

/** The port is not opened unasked: on this machine it may lead to a database whose data matters. */
function servicesNote(services: CiService[], start = "Start your own, with data that a run may destroy"): string {
  const names = services.map(({ image }) => shortened(image, 30)).join(" and ");
  const ports = new Set(services.map(({ port = "PORT" }) => `"localhost:${port}"`));
  return [
    `CI starts ${names} for this check. ${start}, and add this to afk.yaml:`,
    `  sandbox: { hosts: [${[...ports].join(", ")}] }`,
  ].join("\n");
}

export const notesOn = ({ check, leftOut, services }: Proposal, startServices?: string): string[] => [
  ...(leftOut.length > 0 ? [leftOutNote(leftOut)] : []),
  ...(services.length > 0 ? [servicesNote(services, startServices)] : []),
  ...(check.some(({ command }) => isTest(command)) ? [] : ["The check seems to run no tests. Add yours to it."]),
];
