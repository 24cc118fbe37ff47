// For the tests that all begin with the same first run. The first of them does it, and the others get a copy of its end.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { stage } from "./stage.mjs";

/** What a later run or a test can see of an earlier run, apart from the stand-in GitHub and the run's own folder. */
const FOLDERS = ["origin.git", "my shop/.git", "agent/calls"];

function snapshotOf({ home, github }) {
  const files = FOLDERS.flatMap((folder) =>
    readdirSync(join(home.root, folder), { recursive: true, withFileTypes: true }),
  )
    .filter((entry) => entry.isFile() && !entry.name.endsWith(".sample"))
    .map(({ parentPath, name }) => relative(home.root, join(parentPath, name)));
  const contents = [...files, "ledger.json"].map((path) => [path, readFileSync(join(home.root, path))]);
  return { files: Object.fromEntries(contents), issues: structuredClone(github.issues) };
}

function restore({ home, github }, { files, issues }) {
  for (const folder of FOLDERS) rmSync(join(home.root, folder), { recursive: true });
  home.write(files);
  github.issues = structuredClone(issues);
}

const snapshots = new Map();

/** A stage on which a plain run has opened the PR of PRD 001. `steps` are for the runs after that one. */
export async function built({ files = {}, steps = {} } = {}) {
  const s = stage({ files });
  const key = JSON.stringify(files);
  if (snapshots.has(key)) restore(s, snapshots.get(key));
  else {
    await s.run({ trigger: "local_first" });
    snapshots.set(key, snapshotOf(s));
  }
  s.script(steps);
  return s;
}
