// Turns the output of a failed command into the line of afk.yaml that would let in what it was kept from.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, normalize } from "node:path";
import which from "which";
import { belowHome, isWithin, isWithinAny, outermost, realHome, realPaths } from "./paths.ts";
import type { Policy } from "./policy.ts";
import type { Sandbox } from "./sandbox.ts";

const MOST = 3;
const REFUSED = /no such file|not found|cannot find|can't open|not exist|ENOENT|EPERM|EACCES|denied|not permitted/i;
const NO_PROGRAM = /([\w.+-]+): (?:command )?not found/g;
const CLOSED_PORT = /(?:127\.0\.0\.1|localhost|::1)\W{1,3}(?:port )?(\d{2,5})\b/g;
/** A program that ignores the proxy, or has none, fails at the lookup. These are the words of Node, curl, Python and Go. */
const NO_LOOKUP =
  /(?:EAI_AGAIN|ENOTFOUND|not resolve host:|Failed to resolve|dial tcp: lookup) '?([\w-]+(?:\.[\w-]+)+)/g;
const NO_CONNECTION = /ECONNREFUSED|connection refused|(?:could ?n.t|could not|failed to) connect|connect EPERM/i;

const matches = (lines: string[], pattern: RegExp): string[] =>
  lines.flatMap((line) => [...line.matchAll(pattern)].flatMap(([, found]) => found ?? []));

/** A name may hold spaces, so this takes the longest start of the text that is a path of this machine. */
function pathAtStart(folder: string, text: string): string[] {
  const words = (text.slice(0, 500).split(/['"`:,)]/)[0] ?? "").split(" ");
  const starts = words.map((_, n) => normalize(folder + words.slice(0, words.length - n).join(" ")));
  return starts.filter((path) => path !== folder && existsSync(path)).slice(0, 1);
}

function hiddenPathsIn(lines: string[], policy: Policy, { env, clone }: Sandbox): string[] {
  const hidden = [...policy.hidden, ...policy.sockets()];
  // Commands have a HOME of their own, and what they miss there is in the user's.
  const homes = [env.HOME ?? "~", homedir(), "~"].map((written) => [written, realHome()]);
  const named = [...homes, ...hidden.map((folder) => [folder, folder])].flatMap(([written, folder = ""]) =>
    lines.flatMap((line) =>
      line
        .split(`${written}/`)
        .slice(1)
        .flatMap((rest) => pathAtStart(`${folder}/`, rest)),
    ),
  );
  const programs = matches(lines, NO_PROGRAM).flatMap((name) => which.sync(name, { nothrow: true }) ?? []);
  const isKeptFrom = (path: string) => {
    const [real = path] = realPaths([path]);
    return isWithinAny(real, hidden) && !isWithinAny(real, policy.readable) && !isWithin(clone, real);
  };
  return outermost([...named, ...programs.map((path) => join(path, ".."))].filter(isKeptFrom));
}

function short(path: string): string {
  const below = belowHome(path);
  return below ? `~/${below}` : path.replace(/\/$/, "");
}

function advice(key: string, values: string[], why: string): string[] {
  const list = [...new Set(values)]
    .slice(0, MOST)
    .map((each) => (/^[\w~/.-]+$/.test(each) ? each : JSON.stringify(each)));
  return list.length > 0 ? [`${why} add this to afk.yaml: \`sandbox: { ${key}: [${list.join(", ")}] }\`.`] : [];
}

/** `output` is that of the sandbox's last command. Undefined where nothing in it points at the sandbox. */
export function sandboxHint(sandbox: Sandbox, output: string): string | undefined {
  const { policy } = sandbox;
  if (!policy) return undefined;
  const lines = output.split("\n");
  const paths = hiddenPathsIn(
    lines.filter((line) => REFUSED.test(line)),
    policy,
    sandbox,
  );
  const ports = matches(
    lines.filter((line) => NO_CONNECTION.test(line)),
    CLOSED_PORT,
  ).map((port) => `localhost:${port}`);
  const asked = sandbox.refused().map((host) => host.replace(/:(80|443)$/, ""));
  const hosts = [...ports, ...asked, ...matches(lines, NO_LOOKUP)].filter((host) => !policy.hosts.includes(host));
  const hints = [
    ...advice(
      "read",
      paths.map(short),
      "Its output names a path that the sandbox hides. If the agent may read that too,",
    ),
    ...advice("hosts", hosts, "The sandbox kept it from a host. If the agent may reach that too,"),
  ];
  return hints.join(" ") || undefined;
}
