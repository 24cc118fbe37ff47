// Hosts that build every pushed branch would fail on each push to the ledger, and mail the user about it.
import { posix } from "node:path";
import { type Git, records } from "../git/git.ts";
import { listTree } from "../git/objects.ts";

/** Netlify, Render and most CI services skip a commit whose message has this. */
export const SKIP_CI = "[skip ci]";

const VERCEL_OFF = '{ "git": { "deploymentEnabled": false } }\n';
const SIGNS_OF_VERCEL = ["vercel.json", ".vercelignore", "next.config.*"].map((name) => `:(glob)**/${name}`);

/** Vercel heeds only the pushed branch's own `vercel.json`, in the folder of the project. These are the ones still missing. */
export async function vercelFiles(git: Git, ledgerTip: string | undefined): Promise<{ path: string; after: string }[]> {
  const signs = records(await git.run(["ls-files", "-z", "--", ...SIGNS_OF_VERCEL]));
  if (signs.length === 0) return [];
  const paths = [...new Set([".", ...signs.map(posix.dirname)])].map((folder) => posix.join(folder, "vercel.json"));
  const present = ledgerTip ? await listTree(git, ledgerTip, paths) : [];
  return paths.flatMap((path) => (present.some((file) => file.path === path) ? [] : { path, after: VERCEL_OFF }));
}
