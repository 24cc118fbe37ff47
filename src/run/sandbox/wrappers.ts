// Small scripts that come first on PATH, for programs that would write where confined commands cannot.
import { cpSync, existsSync, mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import which from "which";
import { shellWord } from "../../core/text.ts";
import { removeAll } from "../remove.ts";
import { entriesOf, searchPath } from "./paths.ts";
import type { TempFolders } from "./policy.ts";

/** Writes a script that ends by running the real program, and gives its folder. */
function wrap(program: string, shown: string, lines: (real: string) => string): string {
  const real = shellWord(which.sync(program, { path: searchPath().join(delimiter), nothrow: true }) ?? "false");
  const folder = join(shown, program);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, program), `#!/bin/sh\n${lines(real)}\nexec ${real} "$@"\n`, { mode: 0o755 });
  return folder;
}

/** On macOS, mktemp writes to /var/folders whatever TMPDIR says, unless it is given a template. */
export const wrapMktemp = ({ shown }: TempFolders): string =>
  wrap(
    "mktemp",
    shown,
    () => `name=tmp flags= left=$#
for word; do
  case $name:$word in
    :*) name=$word ;;
    *:-*t) name= flags="$flags \${word%t}" ;;
    *:-*) flags="$flags $word" ;;
    *) break ;;
  esac
  left=$((left - 1))
done
[ $left -gt 0 ] || set -- $(printf '%s\\n' $flags | grep -vx -e -) "$TMPDIR/$name.XXXXXXXX"`,
  );

/**
 * Many installs set up git hooks, as husky, lefthook and pre-commit do. The clone's `.git` is read-only, so while `use`
 * runs, git's settings and hooks are in a folder that is then thrown away. `use` gets a folder to put first on PATH.
 */
export async function withSpareGitFolder<T>(
  clone: string,
  { shown, temp }: TempFolders,
  use: (wrappers: string) => Promise<T>,
): Promise<T> {
  const gitDir = join(clone, ".git");
  const [hooks, spare] = [join(gitDir, "hooks"), mkdtempSync(join(temp, "git-"))];
  for (const entry of entriesOf(gitDir)) {
    const name = basename(entry);
    if (["HEAD", "config", "info"].includes(name)) cpSync(entry, join(spare, name), { recursive: true });
    else if (entry !== hooks) symlinkSync(entry, join(spare, name));
  }
  const wrappers = wrap(
    "git",
    shown,
    (git) => `case " $* " in
  *" -C "* | *" --git-dir="*) ;;
  *" config "* | *" rev-parse "* | *" lfs install "*)
    if [ "$(${git} rev-parse --absolute-git-dir 2>/dev/null)" = ${shellWord(gitDir)} ]; then
      export GIT_DIR=${shellWord(spare)} GIT_WORK_TREE=${shellWord(clone)}
    fi ;;
esac`,
  );
  // Some write to .git/hooks without asking git. afk's own git takes its hooks from elsewhere.
  const hasGitFolder = existsSync(join(gitDir, "HEAD"));
  mkdirSync(join(spare, "hooks"));
  if (hasGitFolder) {
    removeAll(hooks);
    symlinkSync(join(spare, "hooks"), hooks);
  }
  try {
    return await use(wrappers);
  } finally {
    if (hasGitFolder) {
      removeAll(hooks);
      mkdirSync(hooks);
    }
    removeAll(spare);
  }
}
