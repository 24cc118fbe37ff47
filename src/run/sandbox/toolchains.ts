// The parts of hidden folders that the programs on PATH need in order to run.
import { existsSync, readlinkSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import which from "which";
import { entriesOf, isWithin, isWithinAny, linksIn, realPaths, searchPath } from "./paths.ts";

/** Each version manager's program, the variable that names its folder, and where that is by default. */
const MANAGERS = [
  ["nvm", "NVM_DIR", ".nvm"],
  ["volta", "VOLTA_HOME", ".volta"],
  ["asdf", "ASDF_DATA_DIR", ".asdf"],
  ["mise", "MISE_DATA_DIR", ".local/share/mise"],
  ["pyenv", "PYENV_ROOT", ".pyenv"],
  ["rbenv", "RBENV_ROOT", ".rbenv"],
  ["rvm", "rvm_path", ".rvm"],
  ["rustup", "RUSTUP_HOME", ".rustup"],
  ["sdk", "SDKMAN_DIR", ".sdkman"],
] as const;

/** Beside a `bin`, these belong to its programs. The rest may be anything, such as `~/.cargo/credentials.toml`. */
const BESIDE_BIN = ["bin", "sbin", "lib", "lib64", "libexec", "include", "share"];

/** One of these marks a folder that is a toolchain and nothing else: a JDK, Go, Maven, Flutter, conda or a venv. */
const WHOLE_KIT = ["lib/modules", "pkg/tool", "bin/m2.conf", "bin/cache/dart-sdk", "conda-meta", "pyvenv.cfg"];

/** The folders of the version managers that are in use, by the variable that names each. */
export function managers(): Record<string, string> {
  const path = searchPath();
  const data = process.env.XDG_DATA_HOME ?? join(homedir(), ".local/share");
  const used = MANAGERS.flatMap(([program, variable, usual]) => {
    const byDefault = usual.startsWith(".local/") ? join(data, program) : join(homedir(), usual);
    const [folder] = realPaths([process.env[variable] ?? byDefault]);
    const isUsed = folder && path.some((each) => isWithin(each, folder) || existsSync(join(each, program)));
    return isUsed ? [[variable, folder]] : [];
  });
  return Object.fromEntries(used);
}

/** What belongs to a folder of programs. */
function kitOf(folder: string): string[] {
  const parent = dirname(folder);
  const isAt = (place: string) => realPaths([parent])[0] === realPaths([join(homedir(), place)])[0];
  if (isAt(".")) return [folder];
  // `pip install --user` keeps the packages of its programs there.
  if (isAt(".local"))
    return [folder, ...entriesOf(join(parent, "lib")).filter((path) => /^python\d/.test(basename(path)))];
  if (basename(folder) === "shims") return [parent];
  if (!/^s?bin$/.test(basename(folder))) return [folder];
  if (WHOLE_KIT.some((mark) => existsSync(join(parent, mark)))) return [parent];
  return BESIDE_BIN.map((name) => join(parent, name));
}

/** What belongs to one program, such as the target of a link in `~/.local/bin`. */
function kitOfProgram(program: string): string[] {
  const packages = program.match(/^.*?\/node_modules(?=\/)/)?.[0];
  if (packages) return [packages];
  return basename(dirname(program)) === "bin" ? kitOf(dirname(program)) : [program];
}

/**
 * What PATH leads to within `hidden`. A link's target comes as it is written and as its real path, since it may pass
 * through another link, such as `current`.
 */
export function toolchains(hidden: string[]): string[] {
  const found = new Set(Object.values(managers()));
  const seen = new Set<string>();
  const add = (paths: string[]) => {
    for (const path of paths) found.add(path);
  };
  function followLinksIn(folder: string): void {
    if (seen.has(folder)) return;
    seen.add(folder);
    for (const target of linksIn(folder).map((link) => resolve(folder, readlinkSync(link)))) {
      if (!isWithinAny(target, [...hidden, homedir()])) continue;
      for (const program of [target, ...realPaths([target])]) {
        add(kitOfProgram(program));
        // A venv's `python` is a link in turn, to a Python that uv or pyenv has installed.
        if (basename(dirname(program)) === "bin") followLinksIn(dirname(program));
      }
    }
  }
  for (const folder of realPaths(searchPath())) {
    if (isWithinAny(folder, hidden)) add(kitOf(folder));
    followLinksIn(folder);
  }
  return [...found];
}

/** An agent starts itself again within its own sandbox, so it needs its files even where they are in the checkout. */
export function filesOfAgent(program: string): string[] {
  const found = which.sync(program, { nothrow: true });
  return found ? realPaths(realPaths([resolve(found)]).flatMap(kitOfProgram)) : [];
}
