import { AfkError, diagnosticsOf } from "../../core/diagnostics.ts";
import { at, entriesOf, listAt } from "../../core/json.ts";
import type { Diagnostic, LocalSettings } from "../../generated/schemas.ts";
import type { Read } from "../../git/agent-docs.ts";
import { TRACKER_KINDS, type TrackerKind } from "../../trackers/index.ts";
import type { GivenSettings } from "../defaults.ts";
import { MAX_BYTES, SETTINGS_FILE } from "../files.ts";
import { repoPathsIn } from "../paths.ts";
import { givenIn } from "../selection/given.ts";
import { readYaml, type YamlFile } from "../yaml/document.ts";
import { SETTINGS_FORMAT } from "./format.ts";
import {
  readAgentName,
  readBase,
  readBot,
  readBranchPattern,
  readBudget,
  readCommand,
  readDuration,
  readHost,
  readInspectorName,
  readPath,
  readSandboxSwitch,
  readSigning,
  readVariable,
  variableProblem,
} from "./values.ts";

/** What afk.yaml says. A setting that it leaves out, or gives wrongly, is undefined. */
export interface RepoSettings {
  defaults: GivenSettings;
  tracker?: TrackerKind;
  local: Partial<Omit<LocalSettings, "tracker">>;
  /** In line order. */
  problems: Diagnostic[];
  /** Whether the problems hide which tracker it names. */
  hidesTracker?: boolean;
}

/** A name, or a command as a list of words. */
function programIn<Name>(file: YamlFile, key: string, readName: (text: string) => Name): Name | string[] | undefined {
  const given = at(file.data, key);
  if (!Array.isArray(given)) return file.value(`/${key}`, readName);
  if (given[0] === "")
    file.report(`/${key}`, {
      summary: `The ${key}'s command names no program`,
      fix: "Write it like [my-agent, --flag]",
    });
  return given;
}

function timeoutIn(file: YamlFile): LocalSettings["timeout"] {
  const [turn, check] = ["turn", "check"].map((key) => file.value(`/timeout/${key}`, readDuration));
  return (turn ?? check) === undefined ? undefined : { ...(turn && { turn }), ...(check && { check }) };
}

/** One name, or a list of them. `none` is the empty list. */
function botsIn(file: YamlFile): string[] | undefined {
  const given = at(file.data, "bots");
  if (given === undefined || given === null) return undefined;
  const places = Array.isArray(given) ? given.map((_, index) => `/bots/${index}`) : ["/bots"];
  return places.flatMap((place) => file.value(place, readBot) ?? []).filter((name) => !/^(none|off|false)$/.test(name));
}

function commandIn(file: YamlFile, key: string): string | null | undefined {
  if (!file.isFolded(key)) return file.value(`/${key}`, readCommand);
  file.report(`/${key}`, {
    summary: `YAML joins the lines of ${key} into one command`,
    fix: `For several commands, write ${key}: | above them. For one long command, write ${key}: >`,
  });
  return undefined;
}

function sandboxIn(file: YamlFile): LocalSettings["sandbox"] {
  if (file.value("/sandbox", readSandboxSwitch) === false) return "off";
  const list = (key: string, read: (text: string) => string): string[] =>
    listAt(file.data, "sandbox", key).flatMap((_, index) => file.value(`/sandbox/${key}/${index}`, read) ?? []);
  const read = list("read", readPath);
  return {
    env: list("env", readVariable),
    hosts: list("hosts", readHost),
    // A booking that afk 0.2 made has no `read`, and must still equal the same afk.yaml.
    ...(read.length > 0 && { read }),
    write: list("write", readPath),
  };
}

function envIn(file: YamlFile): LocalSettings["env"] {
  const { env } = file.data;
  // The schema reports a list, and a value that is not text.
  const pairs = entriesOf(Array.isArray(env) ? {} : env).filter(
    (pair): pair is [string, string] => typeof pair[1] === "string",
  );
  for (const [name, text] of pairs) file.report("/env", variableProblem(name, text));
  return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
}

/** Throws only where nothing usable is left. */
export function parseSettingsFile(text: string): RepoSettings {
  if (Buffer.byteLength(text) > MAX_BYTES)
    throw new AfkError({ summary: `${SETTINGS_FILE} is over 1 MB`, fix: "Keep only afk's keys in it." });
  const file = readYaml(text, SETTINGS_FILE, SETTINGS_FORMAT);
  const tracker = file.oneOf("/tracker", TRACKER_KINDS);
  const defaults = givenIn(file);
  const local = {
    agent: programIn(file, "agent", readAgentName),
    inspector: programIn(file, "inspector", readInspectorName),
    timeout: timeoutIn(file),
    base: file.value("/base", readBase),
    branch: file.value("/branch", readBranchPattern),
    bots: botsIn(file),
    install: commandIn(file, "install") ?? undefined,
    check: commandIn(file, "check"),
    sandbox: sandboxIn(file),
    copy: repoPathsIn(file, "/copy"),
    unlock: repoPathsIn(file, "/unlock"),
    env: envIn(file),
    sign: file.value("/sign", readSigning),
    budget: file.value("/budget", readBudget),
    overage: file.oneOf("/overage", ["wait", "allow"]),
    notify: commandIn(file, "notify") ?? undefined,
  };
  return { defaults, tracker, local, problems: file.problems(), hidesTracker: !tracker && file.mentions("tracker") };
}

/** It never throws. A repo with no afk.yaml has the settings of an empty one. */
export function readSettingsFile(read: Read): RepoSettings {
  try {
    const text = read(SETTINGS_FILE);
    return text === undefined ? { defaults: {}, local: {}, problems: [] } : parseSettingsFile(text);
  } catch (error) {
    return { defaults: {}, local: {}, problems: diagnosticsOf(error), hidesTracker: true };
  }
}
