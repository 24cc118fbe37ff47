import { expect, test, vi } from "vitest";
import { groupBy } from "../../src/core/group.ts";
import { memo } from "../../src/core/memo.ts";

test("memo makes each value once, also an undefined one", () => {
  const make = vi.fn((name) => (name === "a" ? 1 : undefined));
  const get = memo(make);
  expect(["a", "b", "a", "b"].map(get)).toEqual([1, undefined, 1, undefined]);
  expect(make).toHaveBeenCalledTimes(2);
});

test("memo can take its key from several arguments", () => {
  const pair = memo(
    (a, b) => [a, b],
    (a, b) => [a, b].sort().join(),
  );
  expect(pair(2, 1)).toBe(pair(1, 2));
  expect(pair(1, 3)).toEqual([1, 3]);
});

test("groupBy keeps the order of keys and of items", () => {
  expect([...groupBy([3, 4, 5, 6], (n) => n % 2)]).toEqual([
    [1, [3, 5]],
    [0, [4, 6]],
  ]);
});
