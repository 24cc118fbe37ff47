import { total } from "./cart.js";

export const shipping = (lines) => (total(lines) >= 5000 ? 0 : 495);
