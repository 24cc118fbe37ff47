import { fold } from "../../core/text.ts";
import type { Diagnostic } from "../../generated/schemas.ts";
import { REMOTE_ENV_DOC } from "../../git/agent-docs.ts";
import { withBlock } from "../../trackers/text/append.ts";
import { type Doc, endOf, parseDocument } from "../../trackers/text/document.ts";
import { type Field, fields, key } from "../../trackers/text/fields.ts";

export type CloudWorkerName = "afk-worker" | "builtin";

const ID = /\benv_[\w-]*(?:…|\.{3})?/;
const PLACEHOLDER = /x{4}|X{4}|^env_[xX]+$|_(?:your|YOUR|id|ID|here|HERE|todo|TODO)(?![a-zA-Z0-9])/;
const WORKER_NAMES = new Map<string, CloudWorkerName>([
  ["builtin", "builtin"],
  ["afkworker", "afk-worker"],
]);

export const isEnvironmentId = (text: string): boolean =>
  /^env_[A-Za-z0-9][\w-]*$/.test(text) && !PLACEHOLDER.test(text);

const idIn = (field: Field): string => field.value.match(ID)?.[0] ?? "";
const workerIn = (field: Field) => WORKER_NAMES.get(fold(field.value.split(/\s[(—–#-]|[(（]/, 1)[0] ?? ""));
const isOneWord = ({ value }: Field): boolean => !/\s/.test(value);

/**
 * The text below an empty key counts as its value only if it holds an id. Otherwise it may be the next
 * paragraph, which `withSetting` must not overwrite.
 */
function onItsOwnLine(doc: Doc, field: Field): Field[] {
  const line = doc.lines[field.line];
  if (!line || field.start <= endOf(line) || idIn(field)) return [field];
  return line.level ? [] : [{ ...field, value: "", start: endOf(line) }];
}

/** The words `environment_id` and `worker` also begin sentences, so a field counts by what its value looks like. */
function fieldsOf(doc: Doc): { environment?: Field; worker?: Field } {
  const visible = (name: string) => fields(doc, key(name)).filter(({ hidden }) => !hidden);
  const ids = visible("environment id").flatMap((field) => onItsOwnLine(doc, field));
  const workers = visible("worker");
  return {
    environment:
      ids.find((field) => isEnvironmentId(idIn(field))) ??
      ids.find((field) => idIn(field) || isOneWord(field) || /^\W{0,3}<.*>\W{0,3}$/.test(field.value)),
    worker: workers.find(workerIn) ?? workers.find((field) => !field.weak && isOneWord(field)),
  };
}

interface RemoteEnv {
  environment?: string;
  /** Undefined where the file names none. */
  worker?: CloudWorkerName;
  problems: Diagnostic[];
}

export function readRemoteEnv(text: string | undefined): RemoteEnv {
  const needsId = {
    detail: "A routine runs in a cloud environment, and cannot start without its environment_id.",
    fix: "Give the id of one of your environments at https://claude.ai/code.",
    command: "afk setup",
  };
  if (text === undefined) return { problems: [{ summary: `${REMOTE_ENV_DOC} is missing`, ...needsId }] };

  const doc = parseDocument(text);
  const found = fieldsOf(doc);
  const sourceOf = ({ line }: Field) => ({ file: REMOTE_ENV_DOC, line: line + 1, text: doc.lines[line]?.text ?? "" });
  const id = found.environment && idIn(found.environment);
  const environment = id && isEnvironmentId(id) ? id : undefined;
  const worker = found.worker && workerIn(found.worker);
  const problems: Diagnostic[] = [];
  if (!environment) {
    const source = found.environment && sourceOf(found.environment);
    problems.push({ summary: `${REMOTE_ENV_DOC} has no real environment_id`, ...needsId, source });
  }
  if (found.worker && !worker) {
    const summary = `${REMOTE_ENV_DOC} names a worker that afk does not have`;
    problems.push({ summary, fix: "Write builtin or afk-worker.", source: sourceOf(found.worker) });
  }
  return { environment, worker, problems };
}

/** The text with this setting: a value that is there is replaced in place, else a line is added at the end. */
export function withSetting(text: string, name: "environment" | "worker", value: string): string {
  const field = fieldsOf(parseDocument(text))[name];
  if (field) {
    const old = field.value.match(ID) ?? field.value.match(/<[^<>]*>|[^\s`*]+/);
    const at = field.start + (old?.index ?? field.value.length);
    return text.slice(0, at) + (old ? value : ` ${value}`) + text.slice(at + (old?.[0].length ?? 0));
  }
  const label = name === "environment" ? "environment_id" : name;
  return withBlock(text, [`- **${label}:** \`${value}\``]);
}
