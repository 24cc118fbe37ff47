import { total } from "./cart.js";

export const csv = (orders) => orders.map(({ name, lines }) => `${name},${total(lines)}\n`).join("");
