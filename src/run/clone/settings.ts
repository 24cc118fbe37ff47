// The settings of afk's own git in a run's clone.
import { existsSync } from "node:fs";
import { devNull } from "node:os";
import { delimiter, join } from "node:path";
import { redact } from "../../git/git.ts";
import type { Repo } from "../../git/repo.ts";
import type { GitSetting } from "../../git/settings.ts";
import { searchPath } from "../sandbox/paths.ts";

/**
 * Who the user is, how they sign and how they reach origin. Every other setting is left behind, so that a file in the
 * clone can name no filter, merge driver or diff program but that of Git LFS.
 */
const CARRIED =
  /^(?:(?:user|author|committer|gpg|credential|http|url|ssh|protocol|safe|lfs|filter\.lfs)\.|core\.(?:sshcommand|askpass|gitproxy|excludesfile)$|remote\.origin\.(?:pushurl|proxy)$)/;

const PUSH_URL = "remote.origin.pushurl";

export interface CloneSettings {
  /** origin's URL as the user wrote it, without a password. The clone stores it, so an agent can read it. */
  url: string;
  /** The user's own clone is shallow or partial, so the repo may be too big to fetch whole. */
  isLean: boolean;
  signs: boolean;
  signsOff: boolean;
  /** The settings travel in the environment of afk's own git, because some of them are secret. */
  env: Record<string, string>;
}

/** `hooks` is a folder that no agent can write. Git LFS puts its own hooks there. */
export async function cloneSettings(repo: Repo, hooks: string): Promise<CloneSettings> {
  const { all, valuesOf, isOn } = await repo.gitSettings();
  const [written = ""] = valuesOf("remote.origin.url");
  const url = /^https?:/i.test(written) ? redact(written) : written;
  const real = url === written ? undefined : await repo.git.run(["ls-remote", "--get-url", "origin"]);
  // Of several push URLs, only origin's own is kept: a mirror that is down must not fail the run.
  const target = await repo.pushTarget();
  const isMirrored = target !== "origin";

  const settings: GitSetting[] = [
    ...(real ? [[`url.${real}.insteadOf`, url] satisfies GitSetting] : []),
    ...all.filter(([key]) => CARRIED.test(key) && !(isMirrored && key === PUSH_URL)),
    ...(isMirrored ? [[PUSH_URL, target] satisfies GitSetting] : []),
    ["core.hooksPath", hooks],
    ["core.fsmonitor", "false"],
    ["fetch.recurseSubmodules", "false"],
    ["gc.auto", "0"],
    ["maintenance.auto", "false"],
  ];
  return {
    url,
    isLean: isOn("remote.origin.promisor") || existsSync(join(repo.commonDir, "shallow")),
    signs: isOn("commit.gpgsign"),
    signsOff: isOn("format.signoff"),
    env: {
      ...Object.fromEntries(
        settings.flatMap(([key, value], index) => [
          [`GIT_CONFIG_KEY_${index}`, key],
          [`GIT_CONFIG_VALUE_${index}`, value],
        ]),
      ),
      GIT_CONFIG_COUNT: String(settings.length),
      GIT_CONFIG_GLOBAL: devNull,
      GIT_CONFIG_NOSYSTEM: "1",
      LC_ALL: "C",
      // git changes into the clone, where an entry such as `node_modules/.bin` would find an agent's programs.
      PATH: searchPath().join(delimiter),
    },
  };
}
