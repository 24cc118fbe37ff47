// Copies of the user's settings for package managers and git, without their credentials.

import { spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";
import { textOf } from "../../core/folders.ts";
import { settingsIn } from "../../git/settings.ts";
import { realPaths } from "./paths.ts";
import { holdsCredential, URL_WITH_LOGIN } from "./secrets.ts";

/** `allowed` names the variables that are let in. */
type Cleaner = (text: string, allowed: string[]) => string;

const COMMENT = /^\s*[#;]/;
/** A client's private key, and a store outside the package cache. */
const UNWANTED = /^\s*(key|store-dir)\b/;
/** A line whose value goes on in the next ones. */
const GOES_ON = /("""|'''|[:=]\s*[|>][+-]?|[:[{\\])\s*$/;

/** A private index keeps its address. Without that line, its packages would be looked for in the public one. */
const withoutLogin = (line: string): string => line.replace(/:\/\/[^/\s]+@/g, "://");

const byLine: Cleaner = (text, allowed) => {
  const isLetIn = (line: string) =>
    allowed.some((name) => new RegExp(`[=:] *"?\\$\\{?${name}\\}?("|@|\\s*$)`).test(line));
  const lines = text
    .split("\n")
    .filter((line) => !COMMENT.test(line) && !UNWANTED.test(line))
    .map((line) => (isLetIn(line) ? line : withoutLogin(line)));
  const secret = lines.filter((line) => holdsCredential(line) && !isLetIn(line));
  return secret.some((line) => GOES_ON.test(line)) ? "" : lines.filter((line) => !secret.includes(line)).join("\n");
};

/** For a file where a credential can have any name. */
const only =
  (wanted: RegExp): Cleaner =>
  (text, allowed) =>
    byLine(text.match(wanted)?.join("\n") ?? "", allowed);

const maven: Cleaner = (text) =>
  withoutLogin(text.replace(/<!--.*?-->|<(servers|properties|username|password)\b.*?<\/\1>/gs, ""));

/** By their place below home. */
const FILES: Record<string, Cleaner> = {
  ".npmrc": byLine,
  ".yarnrc": byLine,
  ".yarnrc.yml": byLine,
  ".bunfig.toml": byLine,
  ".config/pnpm/rc": byLine,
  ".cargo/config.toml": byLine,
  ".config/go/env": byLine,
  ".config/pip/pip.conf": byLine,
  ".pip/pip.conf": byLine,
  ".config/uv/uv.toml": byLine,
  ".tool-versions": byLine,
  ".asdfrc": byLine,
  ".config/mise/config.toml": only(/^\[(tools|settings)\b.*(\n(?!\[).*)*/gm),
  ".bundle/config": only(/^(---|BUNDLE_(MIRROR__|BUILD__|JOBS|SSL_CA_CERT).*)/gm),
  ".gradle/gradle.properties": only(/^(org\.gradle|systemProp\.https?)\..*/gm),
  ".m2/settings.xml": maven,
  "Library/Preferences/pnpm/rc": byLine,
  "Library/Application Support/go/env": byLine,
  "Library/Application Support/pip/pip.conf": byLine,
};

/** Tools also look for these in each folder above the clone, and some stop at one that they cannot read. */
const FOUND_FROM_BELOW = /^\.(npmrc|yarnrc|cargo|tool-versions|config\/mise)/;

function sourceOf(name: string): string {
  const { NPM_CONFIG_USERCONFIG, npm_config_userconfig, XDG_CONFIG_HOME } = process.env;
  if (name === ".npmrc") return NPM_CONFIG_USERCONFIG ?? npm_config_userconfig ?? join(homedir(), name);
  return XDG_CONFIG_HOME && name.startsWith(".config/")
    ? join(XDG_CONFIG_HOME, name.slice(".config/".length))
    : join(homedir(), name);
}

const GIT_KEYS =
  /^(user\.(name|email)|init\.defaultbranch|core\.(autocrlf|eol)|safe\.directory|filter\.lfs\.\w+|http\.sslcainfo|url\.https?:.*\.insteadof)$/;

/** Who the user is, and not how they sign: their key is hidden, so a test that makes a commit would fail. */
function gitSettings(): string {
  const listed = spawnSync("git", ["config", "--global", "--includes", "--list", "-z"], { cwd: "/", encoding: "utf8" });
  const pairs = settingsIn(listed.stdout ?? "").filter(
    (pair) => GIT_KEYS.test(pair[0]) && !URL_WITH_LOGIN.test(pair.join("\n")),
  );
  return [...pairs, ["commit.gpgsign", "false"], ["tag.gpgsign", "false"]]
    .map(([key = "", value]) => {
      const [, section, sub, name] = key.match(/^(\w+)\.(?:(.*)\.)?(\w+)$/) ?? [];
      return `[${section}${sub ? ` ${JSON.stringify(sub)}` : ""}]\n${name} = ${JSON.stringify(value)}\n`;
    })
    .join("");
}

export interface ToolSettings {
  /** Each file's text, by its place below home. It is empty where the user has no such file. */
  copies: Record<string, string>;
  /** The user's own files that stay in sight: those with nothing to take out, and the certificates that they name. */
  readable: string[];
}

export function toolSettings(allowed: string[]): ToolSettings {
  const files = Object.entries(FILES).map(([name, clean]) => {
    const text = textOf(sourceOf(name));
    return { name, text, copy: clean(text, allowed) };
  });
  const copies = { ...Object.fromEntries(files.map(({ name, copy }) => [name, copy])), ".gitconfig": gitSettings() };
  const isHarmless = ({ name, text, copy }: (typeof files)[number]) =>
    FOUND_FROM_BELOW.test(name) && text.split("\n").every((line) => !line.trim() || copy.includes(line));
  const certificates = Object.values(copies).flatMap(
    (copy) => copy.match(/(?<=^(cafile|cert|cainfo|sslcainfo) *=? *"?)\/[^"\r\n]+/gm) ?? [],
  );
  return {
    copies,
    readable: realPaths([...files.filter(isHarmless).map(({ name }) => sourceOf(name)), ...certificates]),
  };
}
