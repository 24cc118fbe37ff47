import { Outage } from "../core/diagnostics.ts";
import { ask } from "../core/programs.ts";

interface Token {
  value: string;
  /** Where it came from, which is all that a message may say of it. */
  source: string;
}

/** Empty where gh is not installed, or signed out. A public repo can still be read. */
async function askGh(env: NodeJS.ProcessEnv): Promise<string> {
  const { ok, stdout } = await ask("gh", ["auth", "token"], { env, timeout: 10_000 });
  return ok ? stdout : "";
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
