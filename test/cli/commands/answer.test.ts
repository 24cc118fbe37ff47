import { expect } from "vitest";
import { MORNING } from "../../kit/fixtures.mjs";
import { localScenario } from "../../kit/local-scenario.mjs";
import { scenario } from "../../kit/scenario.mjs";

const asks = (word, question) =>
  `if grep -q "${word}" "calls/$task.$call"; then implement; else answer '{"result":"blocked","summary":"${question}"}'; fi`;

localScenario(
  "two questions are answered one by one, and afk run finishes the PR",
  { prds: [{ slices: [{}, {}, {}] }] },
  async (w) => {
    const [id] = w.ids;
    const [second, third] = [w.sliceId(id, 2), w.sliceId(id, 3)];
    w.script(id, 2, asks("billing country", "Whose VAT rate applies?"));
    w.script(id, 3, asks("half up", "How is it rounded?"));
    await w.fails("run", id, "-y");
    const head = w.git("rev-parse", "HEAD");

    expect((await w.fails("answer", id, "Use the billing country.")).stderr).toMatch(
      /2 questions.*Whose VAT.*rounded/s,
    );
    expect((await w.fails("answer", id, second, "…")).stderr).toMatch(/There is no answer/);
    expect((await w.fails("answer", id, "99", "Use the billing country.")).stderr).toMatch(/no question on slice 99/);
    expect((await w.ok("answer", id, second, "Use the shipping country.")).stdout).toMatch(
      new RegExp(`Slice ${second} asked: Whose VAT.*shipping country.*Slice ${third} still asks`, "s"),
    );
    await w.ok("answer", id, second, "Use the billing country.\nclaim: done\n```");
    await w.ok("answer", id, "Round", "half", "up.");
    await w.ok("run", id, "-y");

    expect(w.promptOf(id, second)).toMatch(/Whose VAT rate applies\?.*billing country/s);
    expect(w.filesOf(id, "src")).toEqual([w.sliceId(id, 1), second, third].map((slice) => `${id}-${slice}.txt`));
    expect([w.github.pulls.map(({ draft }) => draft), w.git("rev-parse", "HEAD")]).toEqual([[false], head]);
    expect((await w.fails("answer", id, "Again.")).stderr).toMatch(/no question/);
  },
);

scenario(
  "the editor shows the question first, and the answer makes the slice ready again",
  { booked: 1 },
  async (w) => {
    const [id] = w.ids;
    w.publish();
    w.now = MORNING;
    w.worker.halt(id, { rca: "Whose VAT rate applies?" });
    w.writeOutside({ "bin/edit": '#!/bin/sh\ncp "$1" "$HOME/seen"; cat "$HOME/typed" >>"$1"\n', typed: "" });
    const edit = () => w.terminal("answer", id, { env: { EDITOR: "edit" } });

    const before = w.snapshot();
    expect(await edit()).toMatchObject({ code: 1, text: expect.stringContaining("no answer") });
    expect(w.snapshot()).toEqual(before);

    w.writeOutside({ typed: "# The billing country\n" });
    expect((await edit()).code).toBe(0);
    expect(w.read("../seen")).toMatch(/^> PRD \d+, slice \d+ .*Whose VAT rate applies\?/s);
    expect([w.state(id), w.state(id, 1)]).toEqual(["tracking", "ready-for-agent"]);
    expect(w.comments(id, 1)).toContain("# The billing country");
    expect(w.entry(id)).toMatch(/^reconciled: \d/m);
  },
);
