const PERCENT = { DE: 19, FR: 20, NL: 21 };

export const vat = (cents, country) => Math.round((cents * (PERCENT[country] ?? 0)) / 100);
