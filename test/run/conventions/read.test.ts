import { expect, test } from "vitest";
import { gitIn } from "../../../src/git/git.ts";
import { readConventions } from "../../../src/run/conventions/read.ts";
import { makeClones } from "../../kit/clones.mjs";

function conventionsOf(files, messages = []) {
  const { mine } = makeClones({ "README.md": "A shop", ...files });
  for (const message of messages) mine.git("commit", "--allow-empty", "--message", message);
  return readConventions({ git: gitIn(mine.root) }, "HEAD");
}

test("a repo that shows no ways gets none, whatever afk itself has committed", async () => {
  const own = Array(3).fill("chore(afk): book 012");
  expect(await conventionsOf({ "CHANGELOG.md": "## 1.2.0" }, own)).toEqual({ subjects: "capital" });
});

test("the history tells of subjects and sign-offs", async () => {
  const messages = ["feat: a", "fix(x): b"].map((subject) => `${subject}\n\nSigned-off-by: A <a@example.com>`);
  expect(await conventionsOf({}, messages)).toMatchObject({
    subjects: "conventional",
    signOff: expect.stringMatching(/^Owner <[^>]+>$/),
  });
});

test("so do a lint and a DCO file, and files show the rest", async () => {
  const files = {
    ".github/workflows/title.yml": "uses: amannn/action-semantic-pull-request@v5",
    DCO: "",
    "docs/CONTRIBUTING.rst": "",
    "CHANGELOG.md": "# Log\n\n## [Unreleased]\n",
    ".github/PULL_REQUEST_TEMPLATE.md": "\uFEFF## Why\r\n\r\n## How\r\n",
  };
  expect(await conventionsOf(files)).toEqual({
    subjects: "conventional",
    signOff: expect.any(String),
    guide: "docs/CONTRIBUTING.rst",
    changeNotes: { path: "CHANGELOG.md", isFolder: false },
    template: "## Why\n\n## How",
  });
  expect((await conventionsOf({ ".changeset/config.json": "{}" })).changeNotes.path).toBe(".changeset");
});
