// The user's own programs, such as `claude`.
import { type ExecFileOptions, execFile } from "node:child_process";
import { tmpdir } from "node:os";
import { resolve } from "node:path";
import which from "which";
import { MINUTE } from "./time.ts";

/** The path is absolute, so that the program can be started in another folder. */
export function findProgram(name: string): string | undefined {
  const found = which.sync(name, { nothrow: true });
  return found ? resolve(found) : undefined;
}

/** Asks a program about itself, by default outside any repo. It never throws. */
export const ask = (path: string, args: string[], given: Pick<ExecFileOptions, "cwd" | "env" | "timeout"> = {}) =>
  new Promise<{ ok: boolean; stdout: string; stderr: string }>((done) => {
    const options = { cwd: tmpdir(), timeout: MINUTE, ...given, killSignal: "SIGKILL" } as const;
    execFile(path, args, options, (error, stdout, stderr) => done({ ok: !error, stdout, stderr })).stdin?.end();
  });
