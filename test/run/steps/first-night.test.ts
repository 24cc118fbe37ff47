// `copy` and `mend`.
import { expect, test } from "vitest";
import { PASSWORD } from "../secrets/made-up.mjs";
import { slicePath, stage } from "../stage.mjs";

test("a copied file is there for every check as the user has it, and neither it nor its secret is committed", async () => {
  const meddle = "cp .env.test seen.txt; echo MODE=real >.env.test; rm -r local; : >.gitignore";
  const s = stage({
    files: { ".gitignore": ".env.test\nlocal/\n" },
    settings: { copy: [".env.test", "local"], check: "grep MODE=fake .env.test && test -f local/db/seed.sql" },
    steps: { "01": `implement; if [ $call = 1 ]; then ${meddle}; else rm seen.txt; fi` },
  });
  s.mine.write({ ".env.test": `MODE=fake\nDB_PASSWORD=${PASSWORD}\n`, "local/db/seed.sql": "" });
  const run = await s.run();
  expect([run.complete, s.changed()]).toEqual([true, [".gitignore", slicePath("01"), "src/001-01.txt"]]);
  expect(s.prompt("01.2")).toContain("seen.txt holds the secret DB_PASSWORD on line 2");
});

test("a missing file of copy stops the run, and blames no slice", async () => {
  const { result } = await stage({ settings: { copy: [".env.test"] } }).run();
  expect(result).toMatchObject({ cause: "error", needsInfo: [], rca: expect.stringContaining('".env.test"') });
});

test("with mend, only the last slice has to leave the check green", async () => {
  const s = stage({
    slices: ["None", "01"],
    files: { FAILING: "17 widget tests fail\n" },
    steps: { "02": "implement; [ $call = 1 ] || rm FAILING" },
  });
  expect([(await s.run({ mend: true })).complete, s.calls()]).toEqual([true, ["01.1", "02.1", "02.2"]]);
  expect(s.prompt("01.1")).toMatch(/may go on failing[\s\S]*17 widget tests fail/);
  expect(s.prompt("02.1")).toContain("it must pass when you are done");
});
