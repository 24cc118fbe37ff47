// A tree is every process that a program starts. They are known by a mark in their environment and not by a stored
// process id, so one that left its parent is still found, and an id that the system has given out again is not.

import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { digest } from "../../core/digest.ts";
import { textOf } from "../../core/folders.ts";
import { groupBy } from "../../core/group.ts";
import { quietly } from "../../core/quietly.ts";

interface Process {
  pid: number;
  parent(): number | undefined;
  environment: string;
}

const ROUNDS = 100;

/** The name of the variable that marks a tree. */
export const markOf = (tree: string): string => `AFK_TREE_${digest(tree)}`;

/** A zombie has ended, so it is given no parent. Its environment is empty. */
function parentInProc(pid: number): number | undefined {
  const [, state, parent] = textOf(`/proc/${pid}/stat`).match(/^.*\) (\S) (\d+)/s) ?? [];
  return state && state !== "Z" ? Number(parent) : undefined;
}

/** Most processes are the kernel's or another user's. They show no program, and that is quicker to see than a failed read. */
const environmentInProc = (pid: number): string =>
  existsSync(`/proc/${pid}/exe`) ? textOf(`/proc/${pid}/environ`) : "";

const fromProc = (): Process[] =>
  readdirSync("/proc")
    .map(Number)
    .filter(Boolean)
    .map((pid) => ({ pid, parent: () => parentInProc(pid), environment: environmentInProc(pid) }));

const fromPs = (): Process[] =>
  execFileSync("/bin/ps", ["-xEww", "-o", "pid=,ppid=,command="], { encoding: "latin1", maxBuffer: 2 ** 26 })
    .split("\n")
    .flatMap((line) => {
      const [, pid, parent] = line.match(/^ *(\d+) +(\d+) /) ?? [];
      return pid ? { pid: Number(pid), parent: () => Number(parent), environment: line } : [];
    });

function membersOf(tree: string): Set<number> {
  const all = (process.platform === "linux" ? fromProc() : fromPs()).filter(({ pid }) => pid !== process.pid);
  const mark = `${markOf(tree)}=`;
  const members = new Set(all.filter(({ environment }) => environment.includes(mark)).map(({ pid }) => pid));
  if (members.size === 0) return members;
  // A child that emptied its environment is found through its parent.
  const children = groupBy(all, ({ parent }) => parent());
  for (const member of members) for (const { pid } of children.get(member) ?? []) members.add(pid);
  return members;
}

/** Ends what is left of a tree, also where the afk that started it has died. */
export async function endTree(tree: string): Promise<void> {
  // A member may start another just before it is killed, so this looks again until none is left.
  for (let round = 0; round < ROUNDS; round++) {
    const members = membersOf(tree);
    if (members.size === 0) return;
    // One may have ended by itself meanwhile.
    for (const pid of members) quietly(() => process.kill(pid, "SIGKILL"));
    await sleep(round);
  }
}
