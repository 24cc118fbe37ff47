// What the setup of the Actions runner writes: the afk.yaml of a local run, and the workflow.
import type { SetupOptions } from "../../../cli/commands/setup.ts";
import { refuseIfAny } from "../../../core/diagnostics.ts";
import { parseSettingsFile } from "../../../settings/afk-yaml/read.ts";
import { configOf } from "../../../settings/config.ts";
import { SETTINGS_FILE } from "../../../settings/files.ts";
import type { Recipe, SetupSources } from "../../../settings/setup/recipe.ts";
import { NO_AGENT, settingsRecipe } from "../../local/settings/setup.ts";
import { canBeSecret, hostedAgents, letIn } from "../agents.ts";
import { OWN_TOKEN, WORKFLOW } from "../names.ts";
import { toolWarnings } from "../tools.ts";
import { pinnedBuild, renewed } from "../workflow.ts";
import { termsOf } from "./checks.ts";

const NEW_BUILD =
  "The workflow now pins this build of afk. If runs are booked, run afk apply after the push: it brings the build to origin.";

const START_SERVICES = `Copy its \`services\` to the job \`run\` in ${WORKFLOW}`;

export async function actionsRecipe(options: SetupOptions, sources: SetupSources): Promise<Recipe> {
  const { read } = sources;
  const recipe = await settingsRecipe("actions", options, sources, START_SERVICES);
  const edited = recipe.edits[SETTINGS_FILE]?.(read(SETTINGS_FILE)) ?? "";
  const file = { ...parseSettingsFile(edited.replace(/^\uFEFF/, "")), tracker: recipe.tracker };
  const { local: settings, localProblems } = configOf(read, file, []);
  refuseIfAny(localProblems);
  if (!settings) return recipe;

  const terms = termsOf(settings);
  const pinned = pinnedBuild(read(WORKFLOW));
  const set = (name: string) => `gh secret set ${name}`;
  return {
    ...recipe,
    edits: { ...recipe.edits, [WORKFLOW]: (text) => renewed(text, terms) },
    // The job installs its own agent.
    notes: [
      ...recipe.notes.filter((note) => note !== NO_AGENT),
      ...toolWarnings(settings, read(WORKFLOW) ?? "").map(
        ({ summary, fix, command }) => `${summary}. ${fix} ${command}`,
      ),
      ...(pinned && pinned !== terms.build ? [NEW_BUILD] : []),
    ],
    byHand: [
      ...hostedAgents(settings).map(({ name, keys }) => ({
        why: `Give the jobs ${keys.length > 1 ? "one of these keys" : "a key"} for ${name}. afk never reads it:`,
        commands: keys.map(set),
      })),
      { why: "Give them what sandbox.env lets in:", commands: letIn(settings).filter(canBeSecret).map(set) },
      { why: "For CI to start on afk's PRs by itself, give them a token of yours:", commands: [set(OWN_TOKEN)] },
    ].filter(({ commands }) => commands.length > 0),
  };
}
