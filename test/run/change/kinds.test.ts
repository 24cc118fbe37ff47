import { expect, test } from "vitest";
import { isTest, maySilenceOthers } from "../../../src/run/change/kinds.ts";
import { withOldCheck } from "../../../src/run/change/manifests.ts";

test("tests are known by their names", () => {
  const tests =
    "test/a.js pkg/a_test.go src/a.spec.tsx test_a.py app/tests.py src/CartTest.java x/__tests__/a.js ui/a.js.snap";
  const others =
    "src/latest.js contest/a.js test.sh docs/spec/api.md src/testing.py src/Manifest.java src/abTest.ts lib/openApiSpec.js";
  expect([tests.split(" ").filter((path) => !isTest(path)), others.split(" ").filter(isTest)]).toEqual([[], []]);
});

test("a test that may keep others from running is known by its text", () => {
  const silencing = [
    'tape.only("a", f)',
    'test("a", { only: true }, f)',
    "it.only.each(a)",
    "os.Exit(0)",
    'fit "a" do',
  ];
  expect(silencing.filter((text) => !maySilenceOthers(text))).toEqual([]);
  expect(['test("only adds", f)', "model.fit(rows)", "cart.onlyItem"].filter(maySilenceOthers)).toEqual([]);
});

const old = { scripts: { test: "jest" }, jest: { bail: true }, dependencies: { a: "1" } };
const withOld = (changes) =>
  JSON.parse(withOldCheck("package.json", JSON.stringify(old), JSON.stringify({ ...old, ...changes })));

test.each([
  { scripts: { test: "true" } },
  { scripts: {} },
  { scripts: { test: "jest", pretest: "rm -r test" } },
  { jest: { testPathIgnorePatterns: ["cart"] } },
  { c8: { lines: 0 } },
])("the old tests get the base's scripts and settings, and the branch's dependencies: %j", (changes) => {
  expect(withOld({ ...changes, dependencies: { a: "2" } })).toEqual({ ...old, dependencies: { a: "2" } });
});

test("a manifest with only a new script or dependency stays as it is", () => {
  const after = JSON.stringify({ ...old, scripts: { lint: "biome", test: "jest" }, dependencies: {} });
  expect(withOldCheck("package.json", JSON.stringify(old), after)).toBe(after);
});

test("of a TOML manifest, only the test tools' tables are taken back", () => {
  const toml = (needs, options) =>
    `[project]\ndependencies = [\n  ${needs}\n]\n\n[tool.pytest.ini_options]\n${options}\n`;
  expect(withOldCheck("pyproject.toml", toml("", "x = 1"), toml('"a"', 'addopts = "-k no"'))).toBe(
    toml('"a"', "x = 1"),
  );
  expect(withOldCheck("pyproject.toml", toml("", "x = 1"), toml('"a"', "x = 1"))).toBe(toml('"a"', "x = 1"));
});
