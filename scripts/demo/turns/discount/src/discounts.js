export const discounted = (cents, percent) => (cents * (100 - percent)) / 100;
