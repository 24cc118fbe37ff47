// What can be known in the evening about a night on this machine.
import { accessSync, constants, existsSync, statfsSync } from "node:fs";
import { dirname } from "node:path";
import { checkThat } from "../../core/checks.ts";
import { AfkError, refuseIfAny } from "../../core/diagnostics.ts";
import { memo, once } from "../../core/memo.ts";
import type { Check, LocalRequest, LocalSettings } from "../../generated/schemas.ts";
import { agentFor, inspectorOf, trialsOf } from "../../run/agents/registry.ts";
import { filesToCopy } from "../../run/clone/copies.ts";
import { requireSandbox } from "../../run/sandbox/probe.ts";
import type { OwnRunEnvironment } from "../module.ts";
import { canKeepAwake } from "./awake.ts";
import { stateFolder } from "./folders.ts";
import { keyWarnings, leansOnSshLogin, tokenWarnings } from "./lapses.ts";
import { outlookOf } from "./outlook.ts";
import { isOnDemand } from "./rules.ts";
import { readBookings } from "./store.ts";

const MB = 1024 * 1024;
const LEAST_ROOM = 500 * MB;

function requireRoom(): void {
  let folder = stateFolder();
  while (!existsSync(folder)) folder = dirname(folder);
  accessSync(folder, constants.W_OK);
  const { bavail, bsize } = statfsSync(folder);
  if (bavail * bsize >= LEAST_ROOM) return;
  throw new AfkError({
    summary: "The disk is too full for a run",
    detail: `Runs are cloned into ${stateFolder()}, where ${Math.floor((bavail * bsize) / MB)} MB are free.`,
    fix: `Free at least ${LEAST_ROOM / MB} MB, or point XDG_STATE_HOME at another disk.`,
  });
}

export function localPreflight(context: OwnRunEnvironment) {
  const { repo, pullWriter, terminal } = context;
  const settings = context.config.local;
  // Asking starts the agent's program, and both pre-flight and the plan want the answer.
  const accountOf = memo((setting: LocalSettings["agent"]) => agentFor(setting).account(), String);
  // Where the account cannot be had, pre-flight has said why.
  const described = async (setting: LocalSettings["agent"]) => ({
    agent: agentFor(setting),
    account: await accountOf(setting).catch(() => undefined),
  });
  const token = once(async () => (await pullWriter()).checkAccess());
  const inspector = settings && inspectorOf(settings);
  const isOwnInspector = inspector !== undefined && String(inspector) !== String(settings?.agent);

  return {
    checks: (): Promise<Check[]> =>
      Promise.all([
        checkThat("The agent is installed and signed in", settings && (() => accountOf(settings.agent))),
        ...(isOwnInspector ? [checkThat("The inspector is installed and signed in", () => accountOf(inspector))] : []),
        ...(settings?.copy ? [checkThat("The files of copy are there", () => filesToCopy(repo, settings.copy))] : []),
        checkThat(
          settings?.sandbox === "off" ? "This system is supported" : "The sandbox works",
          settings && (() => requireSandbox(settings, trialsOf(settings))),
        ),
        checkThat("The token can open a pull request", token),
        checkThat("The disk has room for a run", requireRoom),
        checkThat("This machine's bookings can be read", () => refuseIfAny(readBookings().damaged)),
      ]),

    async outlook(requests: LocalRequest[]) {
      const [first] = requests;
      if (!first) return { notes: [], warnings: [] };
      const outlook = outlookOf(first.settings, {
        ...(await described(first.settings.agent)),
        inspector: inspector && (await described(inspector)),
        endsAt: Math.max(...requests.map(({ closes, slot }) => Date.parse(closes ?? slot))),
        isBooked: !isOnDemand(first),
        canKeepAwake: !isOnDemand(first) && (await canKeepAwake()),
        needsLogin: await leansOnSshLogin(repo),
      });
      const more = await Promise.all([
        keyWarnings(repo, first),
        // Where the token cannot be tried, pre-flight has said why.
        token().then(
          ({ expiresAt }) => tokenWarnings(expiresAt, requests),
          () => [],
        ),
        context.differencesFromCi(first.settings),
      ]);
      return { ...outlook, warnings: [...outlook.warnings, ...more.flat()] };
    },

    async liveChecks(approve: (question: string) => Promise<void>): Promise<Check[]> {
      const name = "The agent answers a test call";
      const account = settings && (await accountOf(settings.agent).catch(() => undefined));
      if (!settings || !account) return [await checkThat(name, undefined)];
      await approve(`Make one tiny call to ${agentFor(settings.agent).name}, paid by ${account.payer}?`);
      terminal.progress("Waiting for the agent's answer");
      return [await checkThat(name, async () => (await import("./rehearsal.ts")).callAgent(settings, context))];
    },
  };
}
