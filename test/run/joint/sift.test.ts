import { expect, test } from "vitest";
import { memo } from "../../../src/core/memo.ts";
import { sift } from "../../../src/run/joint/sift.ts";

/** Each of `faults` is a set of PRs, as letters, that fails once all of them are merged. */
async function sifted(pulls, faults, stacked = {}) {
  let trials = 0;
  async function trial(some) {
    trials++;
    const fault = faults.find((letters) => [...letters].every((letter) => some.includes(letter)));
    return fault === undefined ? undefined : `broken by ${fault}`;
  }
  const kept = memo(trial, (some) => some.join(""));
  const { passing, culprits, baseFails } = await sift([...pulls], kept, (pull, other) => stacked[pull] === other);
  const blamed = culprits.map(({ pull, against = "" }) => pull + against);
  return { passing: passing.join(""), blamed, baseFails, trials, culprits };
}

test("six PRs that pass together cost one check", async () => {
  expect(await sifted("abcdef", [])).toMatchObject({ passing: "abcdef", blamed: [], trials: 1 });
});

test("of any two that clash, the later is blamed and names the earlier", async () => {
  const all = "abcdefgh";
  for (const [index, later] of [...all].entries())
    for (const earlier of all.slice(0, index)) {
      const { passing, culprits, trials } = await sifted(all, [earlier + later]);
      expect(culprits).toEqual([{ pull: later, against: earlier, why: `broken by ${earlier}${later}` }]);
      expect(passing).toBe(all.replace(later, ""));
      expect(trials).toBeLessThanOrEqual(9);
    }
});

test("one that fails alone clashes with none, and the search goes on after it", async () => {
  expect(await sifted("abcdef", ["b", "cf"])).toMatchObject({ passing: "acde", blamed: ["b", "fc"] });
});

test("a base that fails by itself blames no PR", async () => {
  expect(await sifted("abc", [""])).toMatchObject({ passing: "", blamed: [], baseFails: "broken by " });
});

test("what is stacked on a culprit neither passes nor is blamed", async () => {
  expect(await sifted("abcd", ["a"], { b: "a", c: "b" })).toMatchObject({ passing: "d", blamed: ["a"] });
});
