import { total } from "./cart.js";

const field = (text) => `"${text.replaceAll('"', '""')}"`;

export const csv = (orders) => orders.map(({ name, lines }) => `${field(name)},${total(lines)}\n`).join("");
