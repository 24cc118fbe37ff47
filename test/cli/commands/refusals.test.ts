import { mkdirSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { scenario } from "../../kit/scenario.mjs";

const markdown = { tracker: "markdown", prds: 1 };
const parentOf = (w) => w.git("ls-files", ".scratch/*/PRD.md");

for (const [name, spoil, message] of [
  ["broken YAML", (w) => w.write({ "tonight.afk.yaml": "night: 2027-01-14\nprds: [\n" }), /tonight\.afk\.yaml:\d/],
  ["an unknown PRD", (w) => w.select(["99"]), /Unknown PRD "99"/],
  ["a bad zone", (w) => w.select(w.ids, { timezone: "Europe/Berlim" }), /Europe\/Berlin/],
  ["a night that is over", (w) => w.advance(20), /is over.*afk init/s],
  ["a missing config file", (w) => w.publish({ "docs/agents/ship-style.md": null }), /ship-style\.md.*afk setup/s],
  ["no claude", (w) => Object.assign(w.env, { AFK_CLAUDE_PATH: join(w.root, "none") }), /AFK_CLAUDE_PATH/],
  ["an unreachable origin", (w) => w.writeOutside({ "bin/ssh": "#!/bin/sh\nexit 255\n" }), /origin cannot be reached/],
  ["a cloud worker", (w) => Object.assign(w.env, { CLAUDE_CODE_REMOTE: "true" }), /cloud worker/],
]) {
  scenario(`apply refuses ${name}, and changes nothing`, markdown, async (w) => {
    w.select(w.ids);
    spoil(w);
    const before = w.snapshot();
    expect((await w.fails("apply", "--auto-approve")).stderr).toMatch(message);
    expect(w.snapshot()).toEqual(before);
  });
}

scenario("every problem of the repo, the service and the file is told at once", markdown, async (w) => {
  w.git("switch", "--create", "topic");
  w.write({ "README.md": "Edited\n", "tonight.afk.yaml": "night: soon\nprds: [99]\nspacing: 1h\n" });
  w.claude.behave({ signedOut: true });
  const { stderr } = await w.fails("plan");
  for (const part of ["topic", "README.md", "sign", ".yaml:1", ".yaml:2", ".yaml:3"]) expect(stderr).toContain(part);
});

scenario("an unpushed change behind a symlink keeps its PRD out", markdown, async (w) => {
  const folder = parentOf(w).replace("/PRD.md", "");
  mkdirSync(join(w.repo, "specs"));
  renameSync(join(w.repo, folder), join(w.repo, "specs/one"));
  symlinkSync("../specs/one", join(w.repo, folder));
  w.publish();
  expect((await w.json("queue")).prds[0].reasons).toEqual([]);
  w.commit({ "specs/one/issues/02-more.md": "# [AFK] More\n\nStatus: ready-for-agent\n" });
  expect((await w.json("queue")).prds[0].reasons).toMatchObject([{ code: "not-pushed" }]);
});

scenario("a hook that reformats and refuses leaves a clean tree", markdown, async (w) => {
  w.write({ ".git/hooks/pre-commit": `#!/bin/sh\necho >> '${parentOf(w)}'\nexit 1\n` });
  w.select(w.ids);
  await w.fails("apply", "--auto-approve");
  expect([w.armed(), w.dirt()]).toEqual([[], []]);
  w.write({ ".git/hooks/pre-commit": null });
  await w.ok("apply", "--auto-approve");
  await w.assertBooked(w.ids);
});

scenario("an edit made after a crash is kept", markdown, async (w) => {
  w.select(w.ids);
  w.killAt({ action: "create" });
  await w.run("apply", "--auto-approve");
  const path = parentOf(w);
  w.write({ [path]: `${w.read(path)}\nA thought.\n` });
  await w.fails("apply", "--auto-approve");
  w.publish();
  await w.ok("apply", "--auto-approve");
  await w.assertBooked(w.ids);
  expect([w.read(path), w.service.routines.length]).toEqual([expect.stringContaining("A thought."), 1]);
});
