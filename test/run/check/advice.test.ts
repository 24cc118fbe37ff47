import { expect, test, vi } from "vitest";
import { adviceOn } from "../../../src/run/check/advice.ts";
import { makeClones } from "../../kit/clones.mjs";

const CHECKOUT = {
  ".gitignore": ".env*\ndist\nnode_modules\nschema.ts\nlocal.yml\n",
  "package.json": JSON.stringify({ scripts: { build: "tsc", codegen: "x" } }),
  ".env": "DATABASE_URL=real\n",
  ".env.test": "export DATABASE_URL=fake\n",
  "config/local.yml": "",
  "config/base.yml": "",
  "dist/index.js": "",
  "node_modules/a/index.js": "",
  "src/schema.ts": "",
  "src/index.ts": "",
};

test.each([
  ["Error: Environment variable not found: DATABASE_URL.", "`copy: [.env.test]`"],
  ["  DATABASE_URL: [ 'Required' ]", "`copy: [.env.test]`"],
  ["KeyError: 'SHOP_KEY'", "`sandbox: { env: [SHOP_KEY] }`"],
  ["check.sh: 3: REGION: parameter not set", "`env: { REGION: VALUE }`"],
  ["sh: 1: .: cannot open ./.env.test: No such file", "`copy: [.env.test]`"],
  ["FileNotFoundError: [Errno 2] No such file or directory: '/a/clone/config/local.yml'", "`copy: [config/local.yml]`"],
  ["Error: Cannot find module '../dist/index.js'", "Put `pnpm run build` on a line"],
  ["error TS2307: Cannot find module './schema' or its corresponding type declarations.", "It needs src/schema.ts"],
  ['Error: @prisma/client did not initialize yet. Please run "prisma generate"', "`pnpm run codegen`"],
  ["sh: 1: vitest: not found", "`install: npm ci`"],
  ["AssertionError: expected MAX_ITEMS to be undefined\ncode: 'ERR_INVALID_ARG_TYPE'", undefined],
  ["Error: invalid cart\n    at add (/a/clone/node_modules/a/dist/index.js:1:1)", undefined],
  ["Error: missing environment variable IS_SET", undefined],
])("%j is answered with %s", async (output, advice) => {
  const { mine, clone } = makeClones(CHECKOUT);
  vi.stubEnv("SHOP_KEY", "of the user");
  const sandbox = { clone: clone("fresh").root, env: { IS_SET: "1" } };
  const given = await adviceOn({ output, settings: { check: "pnpm test" }, repo: await mine.open(), sandbox });
  expect(given).toEqual(advice && expect.stringContaining(advice));
});
