import assert from "node:assert/strict";
import { test } from "node:test";
import { payWithCard } from "../src/checkout.js";

test("what the card does not cover stays due", () => {
  assert.deepEqual(payWithCard([{ price: 3000 }], { balance: 2000 }), { card: { balance: 0 }, due: 1000 });
});
