import { realpathSync } from "node:fs";
import { workingTree } from "../../git/files.ts";
import { openRepo } from "../../git/repo.ts";
import { RUNNERS } from "../../runners/index.ts";
import { readSettingsFile } from "../../settings/afk-yaml/read.ts";
import { loadConfig } from "../../settings/config.ts";
import { setupChanges } from "../../settings/setup/changes.ts";
import { ignoredAmong, ignoredWarning, publishCommand, uncommittedAmong } from "../../settings/setup/publish.ts";
import { chooseRunner } from "../../settings/setup/recipe.ts";
import { writeChanges } from "../../settings/setup/write.ts";
import { detectTrackers, TRACKERS } from "../../trackers/index.ts";
import { renderCommand, renderDiagnostics } from "../../views/diagnostics.ts";
import { renderDiffs } from "../../views/diff.ts";
import { renderSetup } from "../../views/init.ts";
import { sections, wrap } from "../../views/layout.ts";
import { renderNotes } from "../../views/notes.ts";
import { print, printAside, terminal } from "../../views/terminal.ts";
import type { OptionsOf } from "../table.ts";

export type SetupOptions = Partial<OptionsOf<"setup">>;

export async function run(options: SetupOptions): Promise<number> {
  const repo = await openRepo(process.cwd(), { offline: true });
  const { root, git, readConfigFile: read } = repo;
  const tree = workingTree(root);
  const detected = await detectTrackers(repo);
  const sources = { repo, read, settings: readSettingsFile(read), detected, terminal };
  const runner = await chooseRunner(options, sources);
  const { tracker, edits, chosen, notes, byHand = [] } = await RUNNERS[runner].setup(options, sources);
  const isFirst = !(await loadConfig(repo)).isSetUp;
  const changes = setupChanges(edits, read, tree.read);
  writeChanges(root, changes);

  const { folders } = TRACKERS[tracker];
  const needed = Object.keys(edits).map(tree.resolve);
  const [ignored, uncommitted] = await Promise.all([
    ignoredAmong(git, [...folders.map((folder) => `${folder}/`), ...needed]),
    uncommittedAmong(git, needed),
  ]);
  const force = uncommitted.some((path) => ignored.includes(path));
  const atRoot = realpathSync.native(".") === root;
  const ending = renderSetup({
    runner,
    written: changes.map(({ path }) => path),
    chosen,
    publish: uncommitted.length > 0 ? publishCommand(uncommitted, { force, atRoot }) : undefined,
    needsPrd: (folders.length > 0 ? !detected.includes(tracker) : isFirst) ? tracker : undefined,
  });
  const commands = byHand.map((each) => [...wrap(each.why), ...each.commands.flatMap((one) => renderCommand(one))]);
  print(sections(options.diff ? renderDiffs(changes) : [], renderNotes(notes), ...commands, ending));

  // What is left is in files that were kept, so it is the person's to change.
  const checks = await RUNNERS[runner].checks(await loadConfig(repo), { readConfigFile: read });
  const left = checks.flatMap(({ problems }) => problems);
  printAside(renderDiagnostics([...left, ...(ignored.length > 0 ? [ignoredWarning(ignored)] : [])], "warning"));
  return 0;
}
