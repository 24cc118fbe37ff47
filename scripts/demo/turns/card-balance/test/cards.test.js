import assert from "node:assert/strict";
import { test } from "node:test";
import { spend } from "../src/cards.js";

test("a card cannot be overdrawn", () => {
  assert.equal(spend({ balance: 2000 }, 450).balance, 1550);
  assert.throws(() => spend({ balance: 100 }, 450), RangeError);
});
