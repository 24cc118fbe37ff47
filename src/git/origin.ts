// Which GitHub repository `origin` is.

import { AfkError, Outage } from "../core/diagnostics.ts";
import { ask } from "../core/programs.ts";
import type { Git } from "./git.ts";
import type { GitSettings } from "./settings.ts";

export interface Origin {
  owner: string;
  name: string;
  /** owner/name */
  slug: string;
  /** The https URL, which never holds credentials. */
  url: string;
}

interface Address {
  host: string;
  path: string;
  ssh: boolean;
}

const GITHUB = /^((www|ssh)\.)?github\.com$/i;
const EXAMPLE = "git@github.com:OWNER/REPO.git";

/** Leaves out the user, the password and the port. */
function addressOf(url: string): Address | undefined {
  const [, scheme, rest] = url.match(/^([a-z+]+):\/\/(.*)$/i) ?? [];
  const [, authority, path] = (rest ?? url).match(scheme ? /^([^/]+)\/([^?#]*)/ : /^([^/:]+):(.*)$/) ?? [];
  const host = authority?.split("@").at(-1)?.split(":")[0];
  if (!host || path === undefined || !/^\w[\w.-]*$/.test(host)) return undefined;
  return { host, path, ssh: !scheme || /ssh/i.test(scheme) };
}

/** `ssh -G` prints the settings for a host and connects to nothing. With `Match exec`, they depend on the folder. */
async function hostBehind(alias: string): Promise<string> {
  const { stdout } = await ask("ssh", ["-G", alias], { cwd: ".", timeout: 5000 });
  return stdout.match(/^hostname (\S+)/m)?.[1] ?? alias;
}

export async function gitHubOrigin(remoteUrl: string, resolveHost = hostBehind): Promise<Origin | undefined> {
  const address = addressOf(remoteUrl.trim());
  const [owner = "", last = "", ...more] = address?.path.split("/").filter(Boolean) ?? [];
  const name = last.replace(/\.git$/i, "");
  if (!address || more.length > 0 || !/^[\w-]+$/.test(owner) || !/^(?!\.+$)[\w.-]+$/.test(name)) return undefined;
  const onGitHub = GITHUB.test(address.host) || (address.ssh && GITHUB.test(await resolveHost(address.host)));
  return onGitHub ? { owner, name, slug: `${owner}/${name}`, url: `https://github.com/${owner}/${name}` } : undefined;
}

/** The URL as written counts first: `insteadOf` may point it at a mirror, or may be what expands a shorthand. */
export async function readOrigin(git: Git, settings: GitSettings): Promise<Origin> {
  const [written] = settings.valuesOf("remote.origin.url");
  if (!written) {
    throw new AfkError({
      summary: "This repo has no remote named origin",
      fix: "Workers clone the repo from GitHub. Add it:",
      command: `git remote add origin ${EXAMPLE}`,
    });
  }
  const origin =
    (await gitHubOrigin(written)) ?? (await gitHubOrigin(await git.run(["ls-remote", "--get-url", "origin"])));
  if (origin) return origin;
  // With an @ left in its path, what looks like the host may be the start of a password.
  const address = addressOf(written);
  const host = address?.path.includes("@") ? undefined : address?.host;
  throw new AfkError({
    summary: "origin is not a repository on github.com",
    detail: `${host ? `Its URL, on ${host},` : "Its URL"} does not resolve to https://github.com/OWNER/REPO, which is what a worker clones.`,
    fix: "Point origin at the GitHub repository:",
    command: `git remote set-url origin ${EXAMPLE}`,
  });
}

/**
 * "origin", or its own URL where it also pushes to a mirror, whose being down must not fail a booking.
 * A ledger that is pushed only to a fork would be seen by no worker, and not by afk's next fetch.
 */
export async function pushTarget(git: Git, settings: GitSettings, origin: Origin): Promise<string> {
  const listing = await git.run(["remote", "--verbose"]);
  const urls = (use: string) =>
    [...listing.matchAll(/^origin\t(.*) \((fetch|push)\)/gm)].flatMap(([, url = "", kind]) =>
      kind === use ? url : [],
    );
  const written = settings.valuesOf("remote.origin.pushurl");
  async function isOrigin(url: string, index: number): Promise<boolean> {
    if (urls("fetch").includes(url)) return true;
    const target = (await gitHubOrigin(url)) ?? (await gitHubOrigin(written[index] ?? ""));
    return target?.slug.toLowerCase() === origin.slug.toLowerCase();
  }
  const pushUrls = urls("push");
  for (const [index, url] of pushUrls.entries())
    if (await isOrigin(url, index)) return pushUrls.length === 1 ? "origin" : url;
  throw new Outage({
    summary: "origin has a push URL that is another repository",
    detail: `afk and its workers read ${origin.slug}, so the ledger has to be pushed there.`,
    fix: "Give the other repository a remote of its own, and leave origin one URL. To see them:",
    command: "git remote --verbose",
  });
}
