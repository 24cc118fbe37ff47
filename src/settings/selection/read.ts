import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { AfkError, refuseIfAny } from "../../core/diagnostics.ts";
import { quoted } from "../../core/text.ts";
import { machineZone } from "../../core/zone.ts";
import type { Diagnostic, Selection, Wishes } from "../../generated/schemas.ts";
import { decodeLeniently, readConfigFile } from "../../git/files.ts";
import { readSettingsFile } from "../afk-yaml/read.ts";
import { type GivenSettings, settle } from "../defaults.ts";
import { MAX_BYTES, SELECTION_FILE } from "../files.ts";
import { repoPathsIn } from "../paths.ts";
import { readYaml, type YamlFile } from "../yaml/document.ts";
import type { YamlPosition } from "../yaml/syntax.ts";
import { MAX_PRDS, SELECTION_FORMAT } from "./format.ts";
import { givenIn } from "./given.ts";
import { readNight, switchReader } from "./values.ts";

export interface ParsedSelection {
  /** `prds` are the names as typed. A setting that has a problem holds its default. */
  selection: Selection;
  /** The settings that the file itself gives. */
  given: GivenSettings;
  /** In line order. With any, the selection is good only for finding more problems. */
  problems: Diagnostic[];
  /** Whether the problems hide which runner it names. */
  hidesRunner: boolean;
  /** A number is a place in `selection.prds`. */
  sourceOf(where: number | "night"): YamlPosition;
}

function emptyItem({ text }: YamlPosition): Diagnostic {
  const number = text.match(/- +(#\d+)/)?.[1];
  if (!number) return { summary: "This item names no PRD", fix: "Add a PRD's number, or remove the line." };
  return {
    summary: `${number} needs quotes`,
    detail: "In YAML a # starts a comment, so this item is empty.",
    fix: `Write - "${number}", or remove the line.`,
  };
}

const readMend = switchReader("mend", "Write true or false.");

function wishesIn(file: YamlFile, item: string): Wishes {
  const [model, note] = [file.value(`${item}/model`, String), file.value(`${item}/note`, String)];
  const [unlock, mend] = [repoPathsIn(file, `${item}/unlock`), file.value(`${item}/mend`, readMend)];
  return { ...(model && { model }), ...(note && { note }), ...(unlock && { unlock }), ...(mend && { mend }) };
}

function itemsIn(file: YamlFile): { name: string; path: string; wishes: Wishes }[] {
  const { prds } = file.data;
  return (Array.isArray(prds) && prds.length <= MAX_PRDS ? prds : []).flatMap((_, index) => {
    const path = `/prds/${index}`;
    const name = (file.value(path, String) ?? file.value(`${path}/prd`, String))?.trim();
    if (name === "") file.report(path, emptyItem(file.sourceAt(path)));
    const wishes = wishesIn(file, path);
    return name ? { name, path, wishes } : [];
  });
}

function readOwner(text: string): string {
  const address = text.match(/<([^<>]+)>/)?.[1] ?? text;
  if (!/\s/.test(address) || address.includes("@")) return address.toLowerCase();
  throw new AfkError({
    summary: `The owner ${quoted(text)} is not an email address`,
    fix: "Give the one that this prints, or remove the line:",
    command: "git config user.email",
  });
}

/**
 * Throws only where nothing usable is left, so that the planner can report its own problems along with these.
 * `presumedNight` stands in for a night that cannot be read, for the same purpose.
 */
export function parseSelection(
  text: string,
  name: string,
  presumedNight?: () => string,
  defaults: GivenSettings = {},
): ParsedSelection {
  const file = readYaml(text, name, SELECTION_FORMAT);
  const night = file.value("/night", readNight) ?? presumedNight?.();
  const given = givenIn(file);
  const owner = file.value("/owner", readOwner);
  const items = itemsIn(file);
  const wishes = items.flatMap(({ name, wishes }) => (Object.keys(wishes).length > 0 ? [[name, wishes] as const] : []));

  const problems = file.problems();
  if (night === undefined) refuseIfAny(problems);
  return {
    selection: {
      file: name,
      night: night ?? "",
      timezone: given.timezone ?? defaults.timezone ?? machineZone(),
      ...settle(given, defaults),
      ...(owner && { owner }),
      prds: items.map(({ name }) => name),
      ...(wishes.length > 0 && { wishes: Object.fromEntries(wishes) }),
    },
    given,
    problems,
    hidesRunner: !given.runner && file.mentions("runner"),
    sourceOf: (where) => file.sourceAt(where === "night" ? "/night" : (items[where]?.path ?? "/prds")),
  };
}

function readText(path: string, file: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) {
    const fix = file === SELECTION_FILE ? "Write it from the queue:" : `Check the path, or write ${SELECTION_FILE}:`;
    throw new AfkError({ summary: `There is no ${file}`, fix, command: "afk init" });
  }
  if (!stats.isFile()) throw new AfkError({ summary: `${file} is not a file`, fix: "Name the selection file itself." });
  if (stats.size <= MAX_BYTES) return decodeLeniently(readFileSync(path));
  throw new AfkError({
    summary: `${file} is over 1 MB`,
    fix: "Shorten it, or write it afresh:",
    command: "afk init --force",
  });
}

/** With the defaults of afk.yaml, whose own problems pre-flight reports. `file` counts from the repo's root. */
export function readSelection(root: string, file: string, presumedNight?: () => string): ParsedSelection {
  const { defaults } = readSettingsFile((path) => readConfigFile(root, path));
  return parseSelection(readText(resolve(root, file), file), file, presumedNight, defaults);
}

/** Only its owner and its settings. */
export function readGivenSettings(root: string, name: string): GivenSettings & Pick<Selection, "owner"> {
  const file = readYaml(readText(resolve(root, name), name), name, SELECTION_FORMAT);
  return { ...givenIn(file), owner: file.value("/owner", readOwner) };
}
