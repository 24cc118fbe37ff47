import { total } from "./cart.js";
import { euros } from "./money.js";
import { vat } from "./vat.js";

export const vatLine = ({ lines, shipTo }) => `VAT (${shipTo}): ${euros(vat(total(lines), shipTo))}`;
