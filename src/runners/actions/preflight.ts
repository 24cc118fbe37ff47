// What GitHub can tell in the evening about a night on Actions. It may refuse to tell one who is no admin.

import { checkThat } from "../../core/checks.ts";
import { AfkError, refuseIfAny } from "../../core/diagnostics.ts";
import { once } from "../../core/memo.ts";
import type { Check, LocalRequest } from "../../generated/schemas.ts";
import { checkWriteAccess } from "../../github/access.ts";
import { tolerate } from "../../github/errors.ts";
import { FULL_PAGES } from "../../github/replies.ts";
import { withoutSecrets } from "../../run/secrets.ts";
import type { Outlook } from "../runner.ts";
import { hostedAgents, letIn } from "./agents.ts";
import { OWN_TOKEN, WORKFLOW, WORKFLOW_FILE } from "./names.ts";
import type { ActionsContext } from "./open.ts";
import { actionsOutlook } from "./outlook.ts";
import { toolWarnings } from "./tools.ts";
import { runJobOf } from "./workflow.ts";

const refused = tolerate(403, 404);

/** The request is stored on the ledger, which everybody who can read the repo can read. */
function refuseSecretsIn({ prd, note, settings }: LocalRequest): void {
  const texts = Object.entries({ note, ...settings }).map(([name, part = ""]) => [name, JSON.stringify(part)]);
  const [name] = texts.find(([, text = ""]) => withoutSecrets(text) !== text) ?? [];
  if (!name) return;
  throw new AfkError({
    summary: `${name === "note" ? `The note of ${prd}` : `\`${name}\` in afk.yaml`} seems to hold a secret`,
    detail: "A booking on GitHub Actions is stored on the ledger branch, where others can read it.",
    fix: `Make it a secret of the repo, and hand it to the step afk-run in ${WORKFLOW} as a variable.`,
  });
}

export function actionsPreflight({ gitHub, config, workflow, clock, differencesFromCi }: ActionsContext) {
  const settings = config.local;
  // Where the file is missing or broken, the check of the file says so.
  const job = once(async () =>
    workflow()
      .then((text) => (text ? runJobOf(text) : undefined))
      .catch(() => undefined),
  );

  /** Undefined where afk cannot see them all. */
  const secrets = once(async (): Promise<Set<string> | undefined> => {
    const { client, repo } = await gitHub();
    const { listRepoSecrets, listRepoOrganizationSecrets } = client.rest.actions;
    const [own, shared, { data }] = await Promise.all([
      client.paginate(listRepoSecrets, { ...repo, ...FULL_PAGES }).catch(refused),
      client.paginate(listRepoOrganizationSecrets, { ...repo, ...FULL_PAGES }).catch(tolerate(403, 404, 422)),
      client.rest.repos.get(repo),
    ]);
    if (!own || (!shared && data.owner?.type !== "User") || (await job())?.hasEnvironment) return undefined;
    return new Set([...own, ...(shared ?? [])].map(({ name }) => name));
  });

  /** Whether the job gets a value for this variable. Undefined where that is not known. */
  async function isSet(variable: string): Promise<boolean | undefined> {
    const given = (await job())?.variables[variable] ?? `\${{ secrets.${variable} }}`;
    const secret = `${given}`.match(/^\$\{\{\s*secrets\.(\w+)\s*\}\}$/)?.[1];
    return secret ? (await secrets())?.has(secret.toUpperCase()) : true;
  }

  async function requireKeys(): Promise<void> {
    const variables = Object.keys((await job())?.variables ?? {});
    const lacking = await Promise.all(
      (settings ? hostedAgents(settings) : []).map(async ({ name, keys, provider }) => {
        const found = await Promise.all(keys.map(isSet));
        if (found.some((has) => has !== false) || variables.some((each) => provider.test(each))) return [];
        const summary = `The repo has no secret that signs ${name} in`;
        return { summary, fix: `Set ${keys.join(" or ")}:`, command: `gh secret set ${keys[0]}` };
      }),
    );
    refuseIfAny(lacking.flat());
  }

  async function requireActions(): Promise<void> {
    const api = await gitHub();
    const { actions } = api.client.rest;
    const [allowed, known] = await Promise.all([
      actions.getGithubActionsPermissionsRepository(api.repo).catch(refused),
      actions.getWorkflow({ ...api.repo, workflow_id: WORKFLOW_FILE }).catch(tolerate(404)),
      checkWriteAccess(api, "Actions"),
    ]);
    const fix = `Allow Actions, and the actions that GitHub made: https://github.com/${api.slug}/settings/actions`;
    if (allowed?.data.enabled === false || allowed?.data.allowed_actions === "local_only")
      throw new AfkError({ summary: "The repo's settings do not let the workflow run", fix });
    if (!known && (await workflow()))
      throw new AfkError({ summary: `GitHub does not list the workflow ${WORKFLOW_FILE}`, fix });
  }

  async function requirePulls(): Promise<void> {
    const { client, repo, slug } = await gitHub();
    const rights = await client.rest.actions.getGithubActionsDefaultWorkflowPermissionsRepository(repo).catch(refused);
    if (rights?.data.can_approve_pull_request_reviews !== false || (await secrets())?.has(OWN_TOKEN) !== false) return;
    throw new AfkError({
      summary: "A job may not open pull requests in this repo",
      fix: `Tick "Allow GitHub Actions to create and approve pull requests" at https://github.com/${slug}/settings/actions or give the jobs a token of yours:`,
      command: `gh secret set ${OWN_TOKEN}`,
    });
  }

  return {
    async checks(): Promise<Check[]> {
      // A check that GitHub gives no answer to is skipped. One that cannot reach GitHub fails.
      const areSecretsSeen = await secrets().then(Boolean, () => true);
      const needsKey = settings !== undefined && hostedAgents(settings).length > 0;
      return Promise.all([
        checkThat("GitHub lets the workflow run", requireActions),
        checkThat("The repo has the agent's key as a secret", areSecretsSeen && needsKey ? requireKeys : undefined),
        checkThat("A job may open pull requests", areSecretsSeen ? requirePulls : undefined),
      ]);
    },

    async outlook(requests: LocalRequest[]): Promise<Outlook> {
      const [first] = requests;
      if (!first) return { notes: [], warnings: [] };
      requests.forEach(refuseSecretsIn);
      const { client, repo } = await gitHub();
      const variables = [...hostedAgents(first.settings).flatMap(({ keys }) => keys), ...letIn(first.settings)];
      const outlook = actionsOutlook(requests, {
        now: clock.now(),
        isPrivate: (await client.rest.repos.get(repo)).data.private,
        hasOwnToken: (await secrets())?.has(OWN_TOKEN),
        isSet: new Map(await Promise.all(variables.map(async (name) => [name, await isSet(name)] as const))),
      });
      const tools = toolWarnings(first.settings, (await workflow()) ?? "");
      return { ...outlook, warnings: [...outlook.warnings, ...tools, ...(await differencesFromCi(first.settings))] };
    },
  };
}
