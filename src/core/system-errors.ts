// What the operating system refuses, in the user's terms.
import type { Diagnostic } from "../generated/schemas.ts";

const PERMISSION = "Check the permissions of it and of its folder, then run the command again.";
const SPACE = "Free some space on that disk, then run the command again.";
const OPEN_FILES = "Close some programs or raise ulimit -n, then run the command again.";

const CAUSES: Record<string, [cause: string, fix: string]> = {
  EACCES: ["permission is denied", PERMISSION],
  EPERM: ["permission is denied", PERMISSION],
  ENOSPC: ["the disk is full", SPACE],
  EDQUOT: ["the disk quota is used up", SPACE],
  EROFS: ["the file system is read-only", "Make it writable, or work in a clone on another disk."],
  ENOENT: ["it or its folder does not exist", "Check the path, and make the folder if it is missing."],
  ENOTDIR: ["a file stands where its folder should be", "Rename or remove that file."],
  EEXIST: ["something else is there already", "Rename or remove what is there."],
  EISDIR: ["it is a folder", "Name a file, or move the folder out of the way."],
  ELOOP: ["its links go round in a circle", "Remove the link."],
  ENAMETOOLONG: ["its name is too long", "Use a shorter name or path."],
  EMFILE: ["too many files are open", OPEN_FILES],
  ENFILE: ["too many files are open", OPEN_FILES],
  EIO: ["the disk reports an error", "Check the disk, then run the command again."],
};

const VERBS: [syscall: RegExp, verb: string][] = [
  [/^spawn/, "started"],
  [/^mk/, "made"],
  [/^(write|rename|f?sync|copyfile|ftruncate)/, "written"],
  [/^(unlink|rm)/, "removed"],
  [/^(read|scandir|l?stat|realpath)/, "read"],
];

/** Undefined for any error that is not a system call's on a file or a program. */
export function systemProblem(error: unknown): Diagnostic | undefined {
  if (!(error instanceof Error)) return undefined;
  const { code = "", syscall, path, dest } = error as NodeJS.ErrnoException & { dest?: string };
  const [cause, fix] = (syscall && Object.hasOwn(CAUSES, code) && CAUSES[code]) || [];
  if (!syscall || !cause) return systemProblem(error.cause);
  if (syscall === "uv_cwd")
    return { summary: `The current folder cannot be used (${code})`, fix: "Change to your repo's folder." };

  // An atomic write fails on its temporary file, whose name ends in a number.
  const name = (dest ?? path)?.replace(/\.\d{7,10}$/, "");
  const verb = VERBS.find(([pattern]) => pattern.test(syscall))?.[1] ?? "opened";
  const summary = `${name ?? "A file"} cannot be ${verb}: ${cause} (${code})`;
  if (verb === "started" && code === "ENOENT") return { summary, fix: "Install it, or put it on your PATH." };
  const temp = (process.env.TMPDIR || "/tmp").replace(/\/+$/, "");
  if (name?.slice(0, name.lastIndexOf("/")) === temp)
    return { summary, fix: `Set TMPDIR to a folder that exists, has room and can be written. It is now ${temp}.` };
  return { summary, fix };
}
