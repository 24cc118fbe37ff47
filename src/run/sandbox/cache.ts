// A repo's package cache. Only an install of trusted code adds to what is kept. Every sandbox works on a copy, which
// goes when it closes. A copy shares no file with the kept one, so pnpm's hard links lead only into the copy.
//
//   1/kept/         what trusted installs have downloaded
//   1/in-use/       the copy of the sandbox whose turn it is
//   1/parked-…/     the copies of other open sandboxes
//   1/sources.json  the hosts that trusted installs have used
//
// Caches hold absolute paths into themselves, as a venv's scripts do, so every copy is at `in-use` while it is used.
// One process has `1/` at a time. A second afk that works on the same repo takes `2/`, with a cache of its own.

import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, realpathSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { v4 as uuid } from "uuid";
import writeFileAtomic from "write-file-atomic";
import { textOf } from "../../core/folders.ts";
import { listAt, parseJson } from "../../core/json.ts";
import { isAlive, thisProcess } from "../../core/lock.ts";
import { removeAll } from "../remove.ts";
import { entriesOf } from "./paths.ts";

/** With `-c`, macOS shares the files' blocks until one side changes them. GNU cp does so by itself where it can. */
const [CP, FLAGS] = process.platform === "darwin" ? ["/bin/cp", "-ac"] : ["cp", "-a"];
const ownClaim = (): string => `claim-${thisProcess()}`;

interface Slot {
  folder: string;
  /** The parking places of the sandboxes that are open. */
  users: Set<string>;
  /** That of the one whose copy is in use. */
  current?: string;
}

const slots = new Map<string, Slot>();

/** It writes its claim before it looks for others, so two processes never both find a folder free. */
function claim(cache: string, number = 1): Slot {
  const folder = join(cache, String(number));
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, ownClaim()), "");
  const others = entriesOf(folder).filter((path) => ![ownClaim(), "kept", "sources.json"].includes(basename(path)));
  if (others.some((path) => isAlive(basename(path).match(/^claim-(.+)/)?.[1]))) {
    rmSync(join(folder, ownClaim()), { force: true });
    return claim(cache, number + 1);
  }
  // What a killed afk left, and the cache of afk 0.2, which agents could write to.
  for (const path of [...others, ...entriesOf(cache).filter((path) => !/^\d+$/.test(basename(path)))]) removeAll(path);
  return { folder, users: new Set() };
}

/** A cache only saves time, so where it cannot be copied whole, as on a full disk, there is no copy. */
function copy(from: string, to: string): boolean {
  const isCopied = spawnSync(CP, [FLAGS, from, to], { stdio: "ignore" }).status === 0;
  if (!isCopied) removeAll(to);
  return isCopied;
}

export interface Cache {
  /** Where commands find it. */
  path: string;
  /**
   * Puts this sandbox's copy at `path`, and says whether that is new. A trusted install `takes` the kept folder itself,
   * since `keep` will make a copy anyway.
   */
  bringIn(how: "takes" | "copies" | "starts-empty"): boolean;
  /** After an install of trusted code. `tidy` takes out of the kept folder what should not stay there. */
  keep(tidy: (folder: string) => void): void;
  /** Notes the hosts that an install of trusted code has used, and its command where it passed. */
  learn(hosts: string[], install?: string): void;
  /** The hosts that installs of trusted code have used. */
  sources(): string[];
  /** Whether the kept folder has seen this command run on trusted code. */
  knows(install: string): boolean;
  close(): void;
}

export function openCache(place: string): Cache {
  mkdirSync(place, { recursive: true, mode: 0o700 });
  const cache = realpathSync(place);
  const slot = slots.get(cache) ?? claim(cache);
  slots.set(cache, slot);
  const within = (name: string) => join(slot.folder, name);
  const [path, kept, parked, record] = [
    within("in-use"),
    within("kept"),
    within(`parked-${uuid()}`),
    within("sources.json"),
  ];
  slot.users.add(parked);
  const recorded = (key: string) => listAt(parseJson(textOf(record)), key).map(String);

  return {
    path,
    bringIn(how) {
      if (slot.current === parked) return false;
      if (slot.current) renameSync(path, slot.current);
      slot.current = parked;
      const isNew = !existsSync(parked);
      if (!isNew) renameSync(parked, path);
      else if (existsSync(kept) && how === "takes") renameSync(kept, path);
      else if (existsSync(kept) && how === "copies") copy(kept, path);
      mkdirSync(path, { recursive: true });
      return isNew;
    },
    keep(tidy) {
      const draft = within("draft");
      if (!copy(path, draft)) return;
      tidy(draft);
      removeAll(kept);
      renameSync(draft, kept);
    },
    learn(hosts, install) {
      // With the packages in the cache, an install asks no host, so the earlier ones stay.
      const plus = (key: string, more: string[]) => [...new Set([...recorded(key), ...more])];
      writeFileAtomic.sync(
        record,
        JSON.stringify({ hosts: plus("hosts", hosts), installs: plus("installs", install ? [install] : []) }),
      );
    },
    sources: () => recorded("hosts"),
    knows: (install) => existsSync(kept) && recorded("installs").includes(install),
    close() {
      if (!slot.users.delete(parked)) return;
      removeAll(slot.current === parked ? path : parked);
      if (slot.current === parked) slot.current = undefined;
      if (slot.users.size > 0) return;
      rmSync(within(ownClaim()), { force: true });
      slots.delete(cache);
    },
  };
}
