// Whose words count. Anyone can write on a public repo, so there it takes rights in the repo.
import type { GitHubApi } from "./api.ts";
import { tolerate } from "./errors.ts";
import { asText, FULL_PAGES, readPages, understand } from "./replies.ts";

export interface Author {
  /** Empty for an account that was deleted. */
  login: string;
  /** An app, which can write only where somebody installed it. */
  isBot: boolean;
  /** Whether GitHub itself marks the text as an owner's, a member's or a collaborator's. */
  isInsider: boolean;
}

export const authorOf = (raw: {
  user?: { login: string; type?: string } | null;
  author_association?: string;
}): Author => ({
  login: asText(raw.user?.login ?? ""),
  isBot: raw.user?.type === "Bot",
  isInsider: ["OWNER", "MEMBER", "COLLABORATOR"].includes(raw.author_association ?? ""),
});

export interface People {
  hasRights(author: Author): Promise<boolean>;
  /** The token's user. Undefined where there is no token, or it is an app's. */
  login(): Promise<string | undefined>;
}

/** Past this many people, one listing of the collaborators answers for all the rest. */
const MOST_ASKED = 8;

const ROLES_WITH_RIGHTS = ["admin", "maintain", "write", "triage"];

function askAbout(api: GitHubApi): People {
  const { client, repo } = api;
  const answers = new Map<string, Promise<unknown>>();
  const asked = new Set<string>();

  /** A failure is not kept, since a run uses one connection for hours. */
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
      return ROLES_WITH_RIGHTS.some((role) => role === reply?.data.permission || role === reply?.data.role_name);
    });

  const collaborators = () =>
    remembered("the collaborators", async () => {
      const pages = client.paginate.iterator(client.rest.repos.listCollaborators, { ...repo, ...FULL_PAGES });
      const listed = await readPages(pages, ({ login, permissions }) =>
        permissions?.push || permissions?.triage ? [login] : [],
      ).catch(tolerate(403, 404));
      return new Set(listed?.flat());
    });

  return {
    async hasRights({ login, isBot, isInsider }) {
      if (isInsider) return true;
      const { isPrivate, isPersonal } = await settings();
      if (isPrivate) return true;
      // GitHub's mark leaves out only those who keep their membership of an organisation private.
      if (isPersonal || isBot || !login || !api.tokenSource) return false;
      if (asked.size < MOST_ASKED) asked.add(login);
      return asked.has(login) ? mayWrite(login) : (await collaborators()).has(login);
    },

    login: () =>
      remembered("the token's user", async () => {
        const reply = api.tokenSource
          ? await client.rest.users.getAuthenticated().catch(tolerate(403, 404))
          : undefined;
        return reply && asText(reply.data.login);
      }),
  };
}

const known = new WeakMap<GitHubApi, People>();

/** The tracker and the pull requests of one connection share its answers. */
export function peopleOf(api: GitHubApi): People {
  const people = known.get(api) ?? askAbout(api);
  known.set(api, people);
  return people;
}
