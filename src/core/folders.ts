import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { AfkError, Outage } from "./diagnostics.ts";
import { quietly } from "./quietly.ts";

/** Makes a folder that only the user can read, then writes in it. */
export function writeIn<T>(folder: string, write: () => T): T {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return write();
  } catch (error) {
    throw new AfkError({
      summary: `${folder} cannot be written`,
      output: (error as Error).message,
      fix: "Check the folder's permissions and the free space.",
    }).causedBy(error);
  }
}

export function makeTempFolder(purpose: string): string {
  try {
    return mkdtempSync(join(tmpdir(), `afk-${purpose}-`));
  } catch (error) {
    throw new Outage({
      summary: `The temp folder ${tmpdir()} cannot be written (${(error as NodeJS.ErrnoException).code})`,
      fix: "Create it, or point TMPDIR at a folder that you can write to.",
    }).causedBy(error);
  }
}

export async function withTempFolder<T>(purpose: string, use: (folder: string) => T | Promise<T>): Promise<T> {
  const folder = makeTempFolder(purpose);
  try {
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Empty for a file that is missing or cannot be read. */
export const textOf = (path: string): string => quietly(() => readFileSync(path, "utf8")) ?? "";

export const isMissing = (error: unknown): boolean =>
  ["ENOENT", "ENOTDIR"].includes(`${(error as NodeJS.ErrnoException).code}`);

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (isMissing(error)) return [];
    throw error;
  }
}

/** Writes the whole file or none of it, and makes its folder where that is missing. */
export function saveFile(file: string, text: string, mode?: number): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileAtomic.sync(file, text, { mode });
}

interface OutputKind {
  /** Such as "plan", with its `description`, "a saved plan", and the `option` that names its file. */
  noun: string;
  description: string;
  option: string;
  looksLike(text: string): boolean;
}

/** Replaces an earlier file of this kind, and never any other. */
export function saveOutput(file: string, text: string, { noun, description, option, looksLike }: OutputKind): void {
  try {
    const old = existsSync(file) ? readFileSync(file, "utf8") : "";
    if (old !== "" && !looksLike(old)) throw new Error(`It exists, and is not ${description}.`);
    saveFile(file, text);
  } catch (error) {
    const detail = (error as Error).message;
    throw new AfkError({
      summary: `The ${noun} was not saved to ${file}`,
      detail,
      fix: `Give ${option} another file.`,
    });
  }
}
