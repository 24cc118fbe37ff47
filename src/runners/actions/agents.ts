// What a job needs in order to run claude or codex.
import type { LocalSettings } from "../../generated/schemas.ts";

interface HostedAgent {
  /** At the version that afk is tested with. */
  npm: string;
  /** Any one of these secrets signs it in. Of two, it takes the first. */
  keys: [string, ...string[]];
  /** Variables by which a workflow points it at another provider, which needs none of the keys. */
  provider: RegExp;
}

export const HOSTED_AGENTS: Record<Extract<LocalSettings["agent"], string>, HostedAgent> = {
  claude: {
    npm: "@anthropic-ai/claude-code@2.1.358",
    keys: ["ANTHROPIC_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN"],
    provider: /^(ANTHROPIC_AUTH_TOKEN|CLAUDE_CODE_USE_\w+)$/,
  },
  codex: { npm: "@openai/codex@0.177.4", keys: ["CODEX_API_KEY"], provider: /^CODEX_HOME$/ },
};

export const AGENT_KEYS = Object.values(HOSTED_AGENTS).flatMap(({ keys }) => keys);

/** The agent and the inspector, where they are no commands of the user's. */
export const hostedAgents = ({ agent, inspector }: LocalSettings): (HostedAgent & { name: string })[] =>
  Object.entries(HOSTED_AGENTS).flatMap(([name, hosted]) =>
    name === agent || name === inspector ? { name, ...hosted } : [],
  );

/** The variables that afk.yaml lets in to commands. Each comes from the secret of its name. */
export const letIn = ({ sandbox }: LocalSettings): string[] => (sandbox === "off" ? [] : sandbox.env);

/** GitHub refuses any other name for a secret. */
export const canBeSecret = (name: string): boolean => /^(?!GITHUB_)[A-Z_]\w*$/i.test(name);
