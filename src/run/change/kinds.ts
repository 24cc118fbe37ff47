// What a file of a change is for, going by its name.

const anyOf = (...patterns: RegExp[]) => {
  const all = new RegExp(patterns.map(({ source }) => source).join("|"));
  return (text: string): boolean => all.test(text);
};

/** Also a test's helpers, data and snapshots. */
export const isTest = anyOf(
  /(?:^|\/)(?:[tT]ests?|specs|spec|__tests__|e2e|testdata)\/(?!.*\.md$)/,
  /(?:^|\/)(?:__snapshots__|__mocks__|__fixtures__|tap-snapshots)\/|\.(?:snap|snapshot|golden|ambr)$/,
  /[._-](?:test|test-d|spec|cy)\.(?!md$)\w+$/,
  /(?:^|\/)test(?:s|[_-][^/]+)?\.(?!md$|sh$)\w+$/,
  // Not `src/abTest.ts` or `lib/openApiSpec.js`, since JavaScript names its tests with a dot.
  /[a-z](?:Tests?|Spec)\.(?![cm]?[jt]sx?$|json$|ya?ml$)\w+$/,
);

/** By its text: a test that asks to be the only one, or ends the runner. A wrong guess costs one more check. */
export const maySilenceOthers = anyOf(
  /\.only\b|\bonly: *true|\b(?:fit|fdescribe|fcontext)[( ]\s*["'`]|\bfocus: *true|:focus\b/,
  /\b(?:process|os|sys|pytest|System)\._?[eE]xit\(|\bprocess\.exitCode\b|\bfunc TestMain\b/,
);

/** The settings of test runners, linters and type checkers, and of the package managers that start them. */
export const isToolSettings = anyOf(
  /(?:^|\/)(?:\.npmrc|\.yarnrc(?:\.yml)?|bunfig\.toml|\.cargo\/config(?:\.toml)?)$/,
  /(?:^|\/)(?:tox\.ini|pytest\.ini|\.?mypy\.ini|conftest\.py|noxfile\.py|phpunit\.xml[^/]*|\.rspec|\.coveragerc|\.flake8)$/,
  /(?:^|\/)(?:jest|vitest|vite|playwright|cypress|eslint|karma|ava|xo|prettier)\.(?:config|conf|setup|workspace)\.\w+$/,
  /(?:^|\/)(?:tsconfig[^/]*\.json|pyrightconfig\.json|biome\.jsonc?|\.?(?:ruff|clippy|rustfmt)\.toml|\.(?:golangci|rubocop)\.\w+)$/,
  /(?:^|\/)\.(?:(?:eslint|prettier|mocha|nyc|c8|tap|pylint|oxlint)rc[^/]*|(?:eslint|prettier)ignore|pre-commit-config\.yaml)$/,
);

/** A file that lists dependencies beside scripts and settings. */
export const isManifest = anyOf(
  /(?:^|\/)(?:(?:package|composer|deno)\.json|(?:pyproject|Cargo)\.toml|setup\.cfg|pom\.xml|build\.gradle(?:\.kts)?)$/,
);

/** Lock files, and lists that hold nothing but packages. */
export const isPackageList = anyOf(
  /(?:^|\/)(?:(?:package-lock|npm-shrinkwrap)\.json|pnpm-(?:lock|workspace)\.yaml|bun\.lockb|go\.(?:mod|sum)|Gemfile)$/,
  /(?:^|\/)(?:(?:yarn|bun|Cargo|uv|poetry|pdm|Pipfile|composer|Gemfile|mix|pubspec)\.lock|requirements[\w.-]*\.txt)$/,
);

export const isAgentGuide = anyOf(/(?:^|\/)(?:CLAUDE|AGENTS)(?:\.\w+)?\.md$/, /^docs\/agents\//);

/** What steers CI, git or reviews, and is no part of the check. */
export const isRepoSettings = anyOf(
  /^\.(?:github|circleci|ci|buildkite|husky|cargo)\//,
  /(?:^|\/)(?:Jenkinsfile|CODEOWNERS|\.gitlab-ci\.yml|\.travis\.yml|\.gitattributes)$/,
);

/** No test is expected to notice a change to one of these. */
export const isProse = anyOf(
  /\.(?:mdx?|rst|adoc|log|png|jpe?g|gif)$|^(?:docs?|\.changeset|changelog\.d|examples?)\//,
  /(?:^|\/)(?:LICEN[CS]E|NOTICE|AUTHORS|CHANGE(?:LOG|S)|README|NEWS)(?:\.txt)?$|(?:^|\/)\.(?:gitignore|editorconfig)$/,
);

/** Written by hand, as against logs, caches and data. */
export const isSource = anyOf(
  /\.(?:[cm]?[jt]sx?|vue|svelte|py|rb|go|rs|java|kt|swift|php|exs?|cs|c|cc|cpp|h|hpp|sh|sql|proto|graphql|prisma|s?css)$/,
);

/** Where build tools and test runners put what they make. */
export const isOutput = anyOf(
  /(?:^|\/)(?:dist|build|out|coverage|htmlcov|generated|te?mp|\.[^/]+|[^/]+\.egg-info)\//,
  /\.d\.[cm]?ts$|[._](?:generated|gen|pb2?)\.\w+$/,
);
