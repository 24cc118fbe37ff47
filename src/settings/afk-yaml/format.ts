import selectionSchema from "../../../schemas/selection.schema.json" with { type: "json" };
import schema from "../../../schemas/settings.schema.json" with { type: "json" };
import { fold, quoted } from "../../core/text.ts";
import { isSettingsFile } from "../../generated/settings.js";
import { SELECTION_FILE } from "../files.ts";
import { itemWith, SELECTION_FORMAT } from "../selection/format.ts";
import type { Format, Shape } from "../yaml/format.ts";

/** The schema refers to the selection file's for the settings that the two share. */
const shared = selectionSchema.properties as Record<string, Shape>;
const properties = Object.fromEntries(
  Object.entries(schema.properties).map(([key, own]) => [key, shared[key] ?? (own as Shape)]),
);

export const SETTINGS_FORMAT: Format = {
  shape: { properties },
  validate: isSettingsFile,
  examples: {
    ...SELECTION_FORMAT.examples,
    agent: "agent: claude, or agent: [my-agent, --flag]",
    inspector: "inspector: codex, inspector: none, or inspector: [sh, inspect.sh]",
    timeout: "timeout: { turn: 60m, check: 30m }",
    base: "base: develop",
    branch: 'branch: "feature/{id}-{title}"',
    bots: "bots: [coderabbitai], or bots: []",
    install: "install: npm ci",
    check: "check: npm run lint && npm test",
    sandbox: "sandbox: { env: [NAME], hosts: [api.example.com], read: [~/data] }",
    copy: "copy: [.env.test]",
    unlock: "unlock: [.github/workflows]",
    env: "env: { TZ: UTC }",
    sign: "sign: false",
    budget: "budget: 25",
    notify: "notify: mail -s afk you@example.com",
  },
  verbatim: ["install", "check", "notify"],
  syntaxFix:
    "Put a space after each key's colon, and quotes around a command or pattern that holds a colon or starts with a sign.",
  overfull: (file) => ({ summary: `${file} holds too much to be afk's settings`, fix: "Keep only afk's keys in it." }),
  keyless: (file, isEmpty) =>
    isEmpty
      ? undefined
      : { summary: `${file} holds no settings`, fix: "Give each one a line with a colon and a space: runner: local" },
  explain({ instancePath, params: { additionalProperty: key } }) {
    if (instancePath || !key) return undefined;
    const summary = `Unknown key ${quoted(key)}`;
    const item = itemWith(fold(key));
    if (item) return { summary, fix: `It belongs to one PRD. Under prds: in ${SELECTION_FILE}, write ${item}` };
    return Object.hasOwn(shared, fold(key)) ? { summary, fix: `Move it to ${SELECTION_FILE}.` } : undefined;
  },
};
