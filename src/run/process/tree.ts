// A tree is every process that a program starts. They are known by a mark in their environment and not by a stored
// process id, so one that left its parent is still found, and an id that the system has given out again is not.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { digest } from "../../core/digest.ts";

interface Process {
  pid: number;
  parent: number;
  environment: string;
}

const ROUNDS = 100;

export const idOf = digest;

/** The name of the variable that marks a tree. */
export const markOf = (tree: string): string => `AFK_TREE_${idOf(tree)}`;

/** Empty for a process that has just ended or is another user's. */
function readProc(pid: string, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "latin1");
  } catch {
    return "";
  }
}

const fromProc = (): Process[] =>
  readdirSync("/proc").flatMap((pid) => {
    const [, state, parent] = (/^\d+$/.test(pid) && readProc(pid, "stat").match(/^.*\) (\S) (\d+)/s)) || [];
    if (!state || state === "Z") return [];
    return { pid: Number(pid), parent: Number(parent), environment: readProc(pid, "environ") };
  });

const fromPs = (): Process[] =>
  execFileSync("/bin/ps", ["-xEww", "-o", "pid=,ppid=,command="], { encoding: "latin1", maxBuffer: 2 ** 26 })
    .split("\n")
    .flatMap((line) => {
      const [, pid, parent] = line.match(/^ *(\d+) +(\d+) /) ?? [];
      return pid ? { pid: Number(pid), parent: Number(parent), environment: line } : [];
    });

function membersOf(tree: string): Set<number> {
  const all = (process.platform === "linux" ? fromProc() : fromPs()).filter(({ pid }) => pid !== process.pid);
  const mark = `${markOf(tree)}=`;
  const members = new Set(all.filter(({ environment }) => environment.includes(mark)).map(({ pid }) => pid));
  // A child that emptied its environment is found through its parent.
  for (const member of members) for (const { pid, parent } of all) if (parent === member) members.add(pid);
  return members;
}

function kill(pid: number): void {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has ended by itself.
  }
}

/** Ends what is left of a tree, also where the afk that started it has died. */
export async function endTree(tree: string): Promise<void> {
  // A member may start another just before it is killed, so this looks again until none is left.
  for (let round = 0; round < ROUNDS; round++) {
    const members = membersOf(tree);
    if (members.size === 0) return;
    for (const pid of members) kill(pid);
    await sleep(round);
  }
}
