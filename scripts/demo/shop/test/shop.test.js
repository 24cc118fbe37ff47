import assert from "node:assert/strict";
import { test } from "node:test";
import { total } from "../src/cart.js";
import { euros } from "../src/money.js";

test("a cart adds up its lines", () => {
  assert.equal(total([{ price: 450, count: 2 }, { price: 99 }]), 999);
});

test("cents are shown as euros", () => {
  assert.equal(euros(1050), "€10.50");
});
