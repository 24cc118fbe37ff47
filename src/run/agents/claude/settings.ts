import { writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { textOf } from "../../../core/folders.ts";
import { at, parseJson } from "../../../core/json.ts";
import { shellWord } from "../../../core/text.ts";
import { isWithin } from "../../sandbox/paths.ts";
import type { Sandbox } from "../../sandbox/sandbox.ts";
import { MAC_SERVICES } from "../../sandbox/sockets.ts";
import { filesOfAgent } from "../../sandbox/toolchains.ts";
import { changedIn } from "../installed.ts";

/** Of the user's settings, those that choose the account, the way to it and the model. The rest could widen the sandbox. */
const KEPT = [
  "apiKeyHelper",
  "awsAuthRefresh",
  "awsCredentialExport",
  "gcpAuthRefresh",
  "customHeadersHelper",
  "proxyAuthHelper",
  "model",
  "fallbackModel",
  "modelOverrides",
  "modelSettings",
  "effortLevel",
];

/** Set by a Claude Code session that afk was started from. */
const OUTER_SESSION = /^(CLAUDECODE|CLAUDE_CODE_(ENTRYPOINT|SSE_PORT|SESSION_ID))$/;

/** claude sets these for its commands, and its proxy needs them. */
const SET_BY_CLAUDE = /^(PWD|AFK_TREE_.*|(HTTPS?|ALL|NO)_PROXY)$/i;

export const claudeProgram = (): string => process.env.AFK_CLAUDE_PATH || "claude";

const userSettings = (): unknown =>
  parseJson(textOf(join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), "settings.json")));

export function claudeEnvironment(): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !OUTER_SESSION.test(name));
  return { ...Object.fromEntries(inherited), ...(at(userSettings(), "env") as object | undefined) };
}

/** The environment of claude itself for a turn. It runs CLAUDE_ENV_FILE before each command. */
export function turnEnvironment(sandbox: Sandbox): NodeJS.ProcessEnv {
  const own = claudeEnvironment();
  const file = join(sandbox.own, "env.sh");
  const lines = changedIn(sandbox.env, own).map(([name, value]) => `export ${name}=${shellWord(value)}\n`);
  writeFileSync(file, lines.join("") + sandbox.beginTurn());
  const { PATH, SHLVL } = sandbox.env;
  // Its commands reach the listed hosts through a socket that it opens in TMPDIR.
  return { ...own, PATH, SHLVL, TMPDIR: sandbox.shown, CLAUDE_ENV_FILE: file, CLAUDE_CODE_TMPDIR: sandbox.own };
}

function confinement({ policy, env }: Sandbox, own: NodeJS.ProcessEnv) {
  if (!policy) return { permissions: { allow: ["Bash"] }, sandbox: { enabled: false } };
  const { hidden } = policy;
  const rules = (tool: string, paths: string[]) =>
    paths.flatMap((path) => [`${tool}(/${path})`, `${tool}(/${path}/**)`]);
  // A deny rule has no exceptions, so a folder that holds the clone or a toolchain gets none.
  // File tools stay in the clone anyway.
  const apart = hidden.filter((folder) => !policy.readable.some((path) => isWithin(path, folder)));
  const withheld = Object.keys(own).filter(
    (name) => !(name in env) && /^[a-z_]\w*$/i.test(name) && !SET_BY_CLAUDE.test(name),
  );
  return {
    permissions: { allow: ["Bash"], deny: [...rules("Read", apart), ...rules("Edit", policy.readOnly)] },
    sandbox: {
      enabled: true,
      failIfUnavailable: true,
      allowUnsandboxedCommands: false,
      filesystem: {
        allowWrite: policy.writable,
        denyWrite: policy.readOnly,
        allowRead: [...policy.readable, ...filesOfAgent(claudeProgram())],
        denyRead: [...hidden, ...policy.sockets()],
      },
      network: {
        allowedDomains: policy.hosts,
        allowLocalBinding: true,
        allowUnixSockets: policy.writable,
        allowAllUnixSockets: process.platform === "linux",
        allowMachLookup: policy.hosts.length > 0 ? MAC_SERVICES : [],
      },
      credentials: { envVars: withheld.map((name) => ({ name, mode: "deny" })) },
    },
  };
}

/** `own` is the environment of claude itself. Its commands get only what the sandbox's has. */
export function claudeSettings(sandbox: Sandbox, own: NodeJS.ProcessEnv): string {
  const user = userSettings();
  return JSON.stringify({
    ...Object.fromEntries(KEPT.map((key) => [key, at(user, key)])),
    disableAllHooks: true,
    autoMemoryEnabled: false,
    ...confinement(sandbox, own),
  });
}
