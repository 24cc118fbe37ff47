import assert from "node:assert/strict";
import { test } from "node:test";
import { payWithCard } from "../src/checkout.js";

test("a card that was never loaded covers nothing", () => {
  assert.equal(payWithCard([{ price: 2500 }], {}).due, 2500);
});
