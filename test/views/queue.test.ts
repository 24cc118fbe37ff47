import { describe, expect, test } from "vitest";
import { renderQueue } from "../../src/views/queue.ts";
import { finish } from "../../src/views/style.ts";

const text = (lines) => lines.map((line) => finish(line, false)).join("\n");
const warning = { code: "no-user-stories", message: "It has no user stories", where: "a/PRD.md", fix: "Add some" };

describe("the queue", () => {
  const slice = (id, more = {}) => ({ id, title: `Slice ${id}`, verifyAfter: "ci", runs: true, waitsOn: [], ...more });
  const prd = (id, more = {}) => ({
    id,
    title: `Title ${id}`,
    queueable: true,
    reasons: [],
    warnings: [],
    slices: [],
    todo: [],
    after: [],
    ...more,
  });
  const refused = (id, code) =>
    prd(id, { queueable: false, reasons: [{ code, message: `Why ${id}`, fix: `Mend ${id}` }] });
  const shown = (prds, all = false) =>
    text(renderQueue({ prds, notes: [], unchecked: [], looked: "afk read .scratch/." }, { all }));

  test("is a tree, with what waits on what", () => {
    const slices = [
      slice("01"),
      slice("02", { runs: false, waitsOn: ["04"], verifyAfter: null }),
      slice("03", { waitsOn: ["01"] }),
    ];
    expect(
      shown([prd("023", { slices, stale: true, warnings: [warning] }), refused("024", "claimed")], true),
    ).toMatchInlineSnapshot(`
      "023  Title 023  3 slices  ci:2
        ├ 01  Slice 01  ci
        ├ 02  Slice 02
        │ ! will not run: waits on 04
        └ 03  Slice 03  ci  after 01
        ! Stale claim: no worker took it up, so booking it takes the claim over.
        ! It has no user stories. (no-user-stories)
          In a/PRD.md
          Fix: Add some

      Not queueable:
      024  Title 024
        ✗ Why 024. (claimed)
          Fix: Mend 024

      1 PRD queueable, 1 not. Next: afk init"
    `);
  });

  test("when empty gives the most common reason", () => {
    const prds = [refused("1", "claimed"), refused("2", "open-pr"), refused("3", "open-pr")];
    expect(shown(prds)).toMatch(/2 of 3 PRDs[\s\S]*open-pr[\s\S]*afk queue --all/);
    expect(shown([])).toContain("afk read .scratch/.");
  });

  test("names a broken folder even without --all", () => {
    const lines = shown([refused("1", "unreadable"), refused("2", "claimed")]);
    expect(lines).toContain("Why 1");
    expect(lines).not.toContain("Why 2");
  });
});
