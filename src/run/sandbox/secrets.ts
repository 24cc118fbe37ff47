// The files that confined commands cannot read.
import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { realPaths, textOf } from "./paths.ts";

const words = (text: string): string[] => text.trim().split(/\s+/);

const IN_HOME = [
  ...words(`
    .ssh .gnupg .netrc .git-credentials .git-credential-cache .password-store .local/share/keyrings .1password
    .claude .claude.json .codex .gemini .copilot .cursor .local/share/opencode/auth.json
    .pypirc .cargo/credentials .cargo/credentials.toml .gem/credentials .composer/auth.json
    .local/share/uv/credentials .cache/huggingface/token .pgpass .my.cnf .env
    .aws .azure .oci .kube .boto .s3cfg .docker .colima .lima .vault-token .terraformrc .terraform.d .pulumi/credentials.json
    .fly/config.yml .netlify .wrangler .local/share/com.vercel.cli .sentryclirc
    .bash_history .zsh_history .local/share/fish/fish_history
    .mozilla Library/Keychains Library/Cookies
  `),
  ...["Google/Chrome", "Firefox", "Claude", "com.vercel.cli"].map((name) => `Library/Application Support/${name}`),
];

const IN_CONFIG = words(`
  gh hub glab-cli git/credentials github-copilot anthropic claude gcloud doctl op sops rclone netlify .wrangler
  configstore containers/auth.json composer/auth.json pypoetry/auth.toml google-chrome chromium
`);

export const GIT_SETTINGS = [".gitconfig", ".config/git/config"];

/** Settings that tools need. Each is hidden only where it holds a credential. */
const SETTINGS = words(`
  .npmrc .yarnrc .yarnrc.yml .bunfig.toml .config/pnpm/rc .cargo/config.toml .config/go/env
  .config/pip/pip.conf .pip/pip.conf .config/uv/uv.toml .m2/settings.xml .gradle/gradle.properties .bundle/config
  .bashrc .bash_profile .profile .zshrc .zshenv .zprofile .config/fish/config.fish
`);

/** Variables that move a credential from its usual place. */
const MOVED_BY = words(`
  CLAUDE_CONFIG_DIR CODEX_HOME GH_CONFIG_DIR GNUPGHOME NETRC DOCKER_CONFIG KUBECONFIG CLOUDSDK_CONFIG AZURE_CONFIG_DIR
  AWS_SHARED_CREDENTIALS_FILE AWS_CONFIG_FILE AWS_WEB_IDENTITY_TOKEN_FILE GOOGLE_APPLICATION_CREDENTIALS
  NPM_CONFIG_USERCONFIG npm_config_userconfig
`);

export const URL_WITH_LOGIN = /https?:\/\/[^/\s]+@|:\/\/[^/\s:]*:[^/\s]+@/i;
export const SECRET_NAME =
  /token|secret|passw|credential(?!\W)|api_?key|access_?key|_auth|authident|extraheader|private key/i;

/** `cargo:token` only names a way to sign in, and cargo does not start where its settings are hidden. */
export const holdsCredential = (text: string): boolean =>
  SECRET_NAME.test(text.replaceAll("cargo:token", "")) || URL_WITH_LOGIN.test(text);

/** What a checkout holds that a fresh clone does not. */
const secretsIn = (checkout: string): string[] =>
  [".git/config", ...readdirSync(checkout).filter((name) => /^\.(env|npmrc|dev\.vars|secrets?)/.test(name))].map(
    (name) => join(checkout, name),
  );

/** The real paths of those that exist. */
export function secretPaths(more: { hidden: string[]; checkout?: string }): string[] {
  const { env } = process;
  const inHome = (name: string) => join(homedir(), name);
  const paths = [
    ...IN_HOME.map(inHome),
    ...[inHome(".config"), env.XDG_CONFIG_HOME ?? ""].flatMap((config) => IN_CONFIG.map((name) => join(config, name))),
    ...[...GIT_SETTINGS, ...SETTINGS].map(inHome).filter((path) => holdsCredential(textOf(path))),
    ...MOVED_BY.flatMap((name) => env[name]?.split(delimiter) ?? []),
    ...["credentials", "credentials.toml"].map((name) => join(env.CARGO_HOME ?? "", name)),
    join(env.XDG_RUNTIME_DIR ?? "", "containers/auth.json"),
    ...(more.checkout && existsSync(more.checkout) ? secretsIn(more.checkout) : []),
    ...more.hidden,
  ];
  return realPaths(paths).filter((path) => !path.startsWith("/dev/"));
}
