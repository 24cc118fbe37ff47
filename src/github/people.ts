// Whose words count. Anyone can write on a public repo, so there it takes rights in the repo.
import type { GitHubApi } from "./api.ts";
import { tolerate } from "./errors.ts";
import { asText, FULL_PAGES, readPages, understand } from "./replies.ts";

export interface Author {
  /** Empty for an account that was deleted. */
  login: string;
  /** An app, which can write only where somebody installed it. */
  isBot: boolean;
  /** How GitHub marks the text. A member or a collaborator of an organisation's repo may be able only to read. */
  mark: "owner" | "insider" | "none";
}

const MARKS: Record<string, Author["mark"]> = { OWNER: "owner", MEMBER: "insider", COLLABORATOR: "insider" };

export const authorOf = (raw: {
  user?: { login: string; type?: string } | null;
  author_association?: string;
}): Author => ({
  login: asText(raw.user?.login ?? ""),
  isBot: raw.user?.type === "Bot",
  mark: MARKS[raw.author_association ?? ""] ?? "none",
});

export interface People {
  hasRights(author: Author): Promise<boolean>;
  /** The token's user. Undefined where there is no token, or it is an app's. */
  login(): Promise<string | undefined>;
}

/** A large organisation's collaborators fill many pages, so this many people are first asked about one by one. */
const MOST_ASKED = 8;

const ROLES_WITH_RIGHTS = ["admin", "maintain", "write", "triage"];

export function peopleOf(api: Pick<GitHubApi, "client" | "repo" | "slug" | "tokenSource">): People {
  const { client, repo } = api;
  const answers = new Map<string, Promise<unknown>>();
  const asked = new Set<string>();

  /** Unlike `memo`, it keeps no failure: a run uses one connection for hours, and must outlast a short outage. */
  function remembered<T>(what: string, read: () => Promise<T>): Promise<T> {
    const answer =
      answers.get(what) ??
      understand(api, what, read).catch((error: unknown) => {
        answers.delete(what);
        throw error;
      });
    answers.set(what, answer);
    return answer as Promise<T>;
  }

  const settings = () =>
    remembered("the settings", async () => {
      const { data } = await client.rest.repos.get(repo);
      return { isPrivate: data.private === true, isPersonal: data.owner?.type === "User" };
    });

  const mayWrite = (username: string) =>
    remembered(`the rights of ${username}`, async () => {
      const reply = await client.rest.repos
        .getCollaboratorPermissionLevel({ ...repo, username })
        .catch(tolerate(403, 404));
      return reply && ROLES_WITH_RIGHTS.some((role) => role === reply.data.permission || role === reply.data.role_name);
    });

  /** The collaborators with rights. Undefined where GitHub will not list them, or there are `most` or more. */
  const team = (what: string, most: number) =>
    remembered(what, async () => {
      const pages = client.paginate.iterator(client.rest.repos.listCollaborators, { ...repo, ...FULL_PAGES });
      const listed = await readPages(pages, { most }).catch(tolerate(403, 404));
      if (!listed || listed.length >= most) return undefined;
      return new Set(
        listed.flatMap(({ login, permissions }) => (permissions?.push || permissions?.triage ? login : [])),
      );
    });

  return {
    async hasRights({ login, isBot, mark }) {
      if (mark === "owner") return true;
      const { isPrivate, isPersonal } = await settings();
      if (isPrivate) return true;
      const isMarked = mark === "insider";
      if (isPersonal || isBot || !login || !api.tokenSource) return isMarked;
      // In an organisation the mark leaves out private members and takes in readers, so it counts only where GitHub will not say.
      const smallTeam = await team("the first collaborators", FULL_PAGES.per_page);
      if (smallTeam) return smallTeam.has(login);
      if (asked.size < MOST_ASKED) asked.add(login);
      if (asked.has(login)) return (await mayWrite(login)) ?? isMarked;
      return (await team("the collaborators", Infinity))?.has(login) ?? isMarked;
    },

    login: () =>
      remembered("the token's user", async () => {
        if (!api.tokenSource) return undefined;
        const reply = await client.rest.users.getAuthenticated().catch(tolerate(403, 404));
        return reply && asText(reply.data.login);
      }),
  };
}
