// Test tools talk over unix sockets of their own, but one of the machine's, such as an ssh-agent's or Docker's, leads
// out of the sandbox. Linux can only allow all sockets or none, so there the machine's are hidden like secrets.

import { realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { textOf } from "../../core/folders.ts";
import { quietly } from "../../core/quietly.ts";
import { isWithin, realPaths, searchPath } from "./paths.ts";

/** Hidden whole, so that a socket which is opened while a command runs is out of reach too. */
const SOCKET_FOLDERS = ["/run", "/run/user", "/tmp", "/var/tmp", "/mnt/wsl", "/mnt/wslg"];

const isSocket = (path: string) => quietly(() => statSync(path).isSocket());

/** Those that a program has open, and those of another machine that are mounted here, as in a dev container. */
function knownSockets(): string[] {
  const { SSH_AUTH_SOCK = "", DOCKER_HOST = "" } = process.env;
  const open = textOf("/proc/net/unix").match(/(?<=\d )\/.*/g) ?? [];
  // Only a mount of a part of a file system can be a single file. Looking at a whole one could wait for its server.
  const mounted = [...textOf("/proc/self/mountinfo").matchAll(/^\S+ \S+ \S+ \/\S+ (\S+)/gm)].map(
    ([, path = ""]) => path,
  );
  const paths = new Set([...open, ...mounted, SSH_AUTH_SOCK, DOCKER_HOST.replace("unix://", "")]);
  return realPaths([...paths].filter(isSocket));
}

/** What to hide at this moment. A folder stays in sight where the user's home or programs are in it. */
export function machineSockets(): string[] {
  if (process.platform !== "linux") return [];
  const needed = [...realPaths([homedir()]), realpathSync(process.execPath), ...searchPath()];
  const folders = realPaths(SOCKET_FOLDERS).filter((folder) => !needed.some((path) => isWithin(path, folder)));
  return [...folders, ...knownSockets()];
}

/** On macOS, Go and pip verify certificates through the first, and uv reads the proxy settings through the second. */
export const MAC_SERVICES = ["com.apple.trustd.agent", "com.apple.SystemConfiguration.configd"];
