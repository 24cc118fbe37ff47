// git's settings, read in one command.
import { type Git, records } from "./git.ts";

/** git gives the key's section and name in lower case. */
export type GitSetting = [key: string, value: string];

export interface GitSettings {
  /** In the order in which git reads them. */
  all: GitSetting[];
  /** For a key that may have several values, such as a remote's URL. */
  valuesOf(key: string): string[];
  isOn(key: string): boolean;
}

/** `listing` is what `git config --list -z` prints. A key with no value is on. */
export const settingsIn = (listing: string): GitSetting[] =>
  records(listing).map((record) => {
    const [key = "", ...lines] = record.split("\n");
    return [key, lines.length > 0 ? lines.join("\n") : "true"];
  });

export async function readGitSettings(git: Git): Promise<GitSettings> {
  const all = settingsIn(await git.run(["config", "--list", "-z"]));
  const valuesOf = (wanted: string) => all.flatMap(([key, value]) => (key === wanted ? value : []));
  return { all, valuesOf, isOn: (key) => /^(?:true|yes|on|-?0*[1-9]\d*)$/i.test(valuesOf(key).at(-1) ?? "") };
}
