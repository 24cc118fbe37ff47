import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { Outage } from "../core/diagnostics.ts";

export interface Token {
  value: string;
  /** Where it came from, which is all that a message may say of it. */
  source: string;
}

async function askGh(env: NodeJS.ProcessEnv): Promise<string> {
  try {
    return (await promisify(execFile)("gh", ["auth", "token"], { env, timeout: 10_000 })).stdout;
  } catch {
    // Not installed, or signed out. A public repo can still be read.
    return "";
  }
}

export async function findToken(env: NodeJS.ProcessEnv): Promise<Token | undefined> {
  const variable = ["GH_TOKEN", "GITHUB_TOKEN"].find((name) => env[name]?.trim());
  const value = (variable ? env[variable] : await askGh(env))?.trim();
  if (!value) return undefined;
  const source = variable ?? "gh auth token";
  // fetch would refuse such a header, and quote it in its error.
  if (/[^!-~]/.test(value))
    throw new Outage({
      summary: "The GitHub token is malformed",
      detail: `The value from ${source} has a space, a line break or a character outside ASCII.`,
      fix: "Set GH_TOKEN to the token alone.",
    });
  return { value, source };
}
