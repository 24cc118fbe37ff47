// This very afk as a git commit. The workflow pins that commit's id, and its jobs fetch it from origin.

import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { deflateSync } from "node:zlib";
import { version } from "../../../package.json";
import { Outage } from "../../core/diagnostics.ts";
import { withTempFolder } from "../../core/folders.ts";
import { once } from "../../core/memo.ts";
import { listRemote } from "../../git/fetch.ts";
import { pushOwn } from "../../git/remote.ts";
import type { Repo } from "../../git/repo.ts";
import { BUILD_REFS } from "./names.ts";

export interface Build {
  id: string;
  /** Its git objects by id, each with its header. */
  objects: Map<string, Buffer>;
}

/** With no date and no person in it, the same files give the same id on every machine. */
const SIGNATURE = "afk <afk@invalid> 0 +0000";

/** The objects are made here and not by git, so that `plan` and `setup` learn the id without writing to the repo. */
export function buildOf(folder: string): Build {
  const objects = new Map<string, Buffer>();
  function add(type: string, content: Buffer): string {
    const object = Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]);
    const id = createHash("sha1").update(object).digest("hex");
    objects.set(id, object);
    return id;
  }
  // Every file is executable. The sandbox's helpers must be, and installers differ in which modes they keep.
  const file = (name: string, content: Buffer) => ({ name, key: name, mode: "100755", id: add("blob", content) });

  function tree(path: string, more: ReturnType<typeof file>[] = []): string {
    const found = readdirSync(path, { withFileTypes: true }).filter(({ name }) => !name.startsWith("."));
    const items = found.map((item) =>
      item.isDirectory()
        ? { name: item.name, key: `${item.name}/`, mode: "40000", id: tree(join(path, item.name)) }
        : file(item.name, readFileSync(join(path, item.name))),
    );
    const rows = [...items, ...more]
      .sort((a, b) => (a.key < b.key ? -1 : 1))
      .flatMap(({ name, mode, id }) => [Buffer.from(`${mode} ${name}\0`), Buffer.from(id, "hex")]);
    return add("tree", Buffer.concat(rows));
  }

  const root = tree(folder, [file("package.json", Buffer.from('{ "type": "module" }\n'))]);
  const commit = `tree ${root}\nauthor ${SIGNATURE}\ncommitter ${SIGNATURE}\n\nafk ${version}\n`;
  return { id: add("commit", Buffer.from(commit)), objects };
}

/** Every chunk of the bundle lies directly in `dist/`. */
export const ownBuild = once(() => buildOf(dirname(fileURLToPath(import.meta.url))));

const refOf = (id: string): string => `refs/${BUILD_REFS}/${id}`;

export const isOnOrigin = async ({ git }: Repo, id: string): Promise<boolean> =>
  (await listRemote(git, "origin", refOf(id))).startsWith(id);

/** The objects are lent to git for this one push, so the user's clone does not grow. */
export async function pushBuild(repo: Repo, { id, objects }: Build): Promise<void> {
  if (await isOnOrigin(repo, id)) return;
  const pushed = await withTempFolder("build", async (folder) => {
    for (const [name, object] of objects) {
      mkdirSync(join(folder, name.slice(0, 2)), { recursive: true });
      writeFileSync(join(folder, name.slice(0, 2), name.slice(2)), deflateSync(object));
    }
    const args = ["--progress", await repo.pushTarget(), `${id}:${refOf(id)}`];
    return pushOwn(repo.git, args, { GIT_ALTERNATE_OBJECT_DIRECTORIES: folder });
  });
  // Another machine may have pushed it at the same moment.
  if (pushed.ok || (await isOnOrigin(repo, id))) return;
  throw new Outage({
    summary: "afk's build could not be pushed, so no job could fetch it",
    output: pushed.said,
    fix: `Make sure that origin lets you push to refs/${BUILD_REFS}/, then run afk again.`,
  });
}
