/** Every amount in the shop is a whole number of cents. */
export const euros = (cents) => `€${(cents / 100).toFixed(2)}`;
