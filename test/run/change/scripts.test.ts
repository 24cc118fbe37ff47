import { expect, test } from "vitest";
import { gitIn } from "../../../src/git/git.ts";
import { scriptsOf } from "../../../src/run/change/scripts.ts";
import { makeClones } from "../../kit/clones.mjs";

const files = {
  "package.json": JSON.stringify({
    scripts: { test: "npm run unit && ./bin/ci", unit: "node tools/run-tests.js", deploy: "sh deploy.sh" },
  }),
  "bin/ci": `#!/bin/sh
# sh deploy.sh
. "$(dirname "$0")/common.sh"
shellcheck deploy.sh && grep -q x data.txt
test "$(sh greet.sh)" = hello
sh greet.sh | grep hello
(cd web && CI=1 bash -e ./lint.sh) || exit 1
node app.js
sh test/all.sh`,
  "bin/common.sh": "make docs",
  Makefile: "docs:\n\t@./docs.sh",
  "test/all.sh": "sh deploy.sh",
  ...Object.fromEntries(
    ["tools/run-tests.js", "deploy.sh", "greet.sh", "docs.sh", "web/lint.sh", "app.js", "data.txt"].map((path) => [
      path,
      "",
    ]),
  ),
};

test("the check is defined by the scripts that it goes through, and not by what they read or test", async () => {
  const clone = { git: gitIn(makeClones(files).mine.root) };
  expect((await scriptsOf(clone, "HEAD", "npm test")).sort()).toEqual(
    "Makefile bin/ci bin/common.sh docs.sh test/all.sh tools/run-tests.js web/lint.sh".split(" "),
  );
  expect(await scriptsOf(clone, "HEAD", "node app.js")).toEqual([]);
});
