// What afk adds to the library's Seatbelt profile, so that macOS keeps the same promises as Linux.
import { spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { quote } from "@anthropic-ai/sandbox-runtime/dist/utils/shell-quote.js";
import type { Policy } from "./policy.ts";

const ancestorsOf = (path: string): string[] => (path === "/" ? [] : [dirname(path), ...ancestorsOf(dirname(path))]);

function rule(head: string, filter: string, values: string[]): string[] {
  const filters = [...new Set(values)].map((value) => `(${filter} ${JSON.stringify(value)})`);
  return filters.length > 0 ? [`(${head} ${filters.join(" ")})`] : [];
}

/** The TCP ports on which a program of this machine listens. */
function listeningPorts(): number[] {
  const { stdout } = spawnSync("netstat", ["-an", "-p", "tcp"], {
    encoding: "utf8",
    env: { PATH: `${process.env.PATH}:/usr/sbin` },
  });
  return [...(stdout ?? "").matchAll(/\.(\d+) +\S+ +LISTEN/g)].map(([, port]) => Number(port));
}

/** Yarn 1 and cargo look for settings in each folder above the clone, and stop at a file that exists and is denied. */
function hiddenFilesAreMissing({ hidden, readable }: Policy): string[] {
  const outerFirst = [...hidden, ...readable].sort((a, b) => a.length - b.length);
  const head = (path: string) =>
    hidden.includes(path) ? "deny file-test-existence (with errno ENOENT)" : "allow file-test-existence";
  return [
    ...outerFirst.flatMap((path) => rule(head(path), "subpath", [path])),
    // Node looks at each folder above a file, and one of them may be a link, such as `current`.
    ...rule("allow file-read-metadata file-test-existence", "literal", readable.flatMap(ancestorsOf)),
  ];
}

/** The library's own rule for an open network would also open every unix socket, such as ssh-agent's. */
const OPEN_NETWORK = [
  '(allow network-outbound (remote ip "*:*"))',
  '(allow network-outbound (literal "/private/var/run/mDNSResponder"))',
];

/** Commands share the machine's loopback, and need it for servers of their own. The ports that are taken are closed. */
const closedPorts = (allowed: number[]): string[] =>
  rule(
    "deny network-outbound",
    "remote ip",
    listeningPorts().flatMap((port) => (allowed.includes(port) ? [] : `localhost:${port}`)),
  );

/** `wrapped` is the library's command line, which holds the profile as one quoted word. */
export function amendProfile(wrapped: string, policy: Policy, network: "open" | { ports: number[] }): string {
  const rules = [...hiddenFilesAreMissing(policy), ...(network === "open" ? OPEN_NETWORK : closedPorts(network.ports))];
  // Of two rules that match, the later one decides. The write rules come after those for reading and the network.
  const [before, ...after] = wrapped.split("\n; File write\n");
  const reads = before?.replaceAll("\n(deny file-read*\n", "\n(deny file-read* (with errno ENOENT)\n");
  return [`${reads}\n${quote([rules.join("\n")]).slice(1, -1)}`, ...after].join("\n; File write\n");
}
