import { spend } from "./cards.js";
import { total } from "./cart.js";

export function payWithCard(lines, card) {
  if (!card.balance) return { card, due: total(lines) };
  const covered = Math.min(card.balance, total(lines));
  return { card: spend(card, covered), due: total(lines) - covered };
}
