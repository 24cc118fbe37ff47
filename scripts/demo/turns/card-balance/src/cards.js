export function spend(card, cents) {
  if (cents > card.balance) throw new RangeError("The card's balance is too low");
  return { ...card, balance: card.balance - cents };
}
