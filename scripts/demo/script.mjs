// The PRDs of the local demo, and what the scripted agent does for each slice.

export const ANSWER = "The shipping country's.";

/** CI has a test that the shop's own check lacks. It fails until `file` has what it `wants`. */
export const E2E = {
  file: "src/checkout.js",
  wants: "!card.balance",
  summary: "Paying with a card that was never loaded: expected 2500 to be due, and got NaN",
};

/**
 * The agent plays the last of a slice's `turns` whose `cue` is in its prompt. It copies the files of `turns/<writes>`
 * into the clone, and gives `result` and `summary` as its verdict. As the inspector, it finds the criterion met unless
 * the file of `inspected` lacks what that `wants`.
 */
export const SCRIPT = [
  {
    number: 12,
    slug: "gift-cards",
    title: "Gift cards at checkout",
    story: "As a buyer, I can pay with a gift card.",
    criterion: "What the card does not cover stays due.",
    slices: [
      {
        title: "Keep a balance per card",
        turns: [{ writes: "card-balance", summary: "Added spend(), which refuses to overdraw a card." }],
      },
      {
        title: "Pay with a card",
        blockedBy: [1],
        turns: [{ writes: "card-payment", summary: "Added payWithCard(). The rest of the total stays due." }],
      },
    ],
    "red-ci": { turns: [{ writes: "card-inactive", summary: "A card that was never loaded now covers nothing." }] },
  },
  {
    number: 15,
    slug: "discount-codes",
    title: "Discount codes",
    story: "As a buyer, I get a percentage off with a code.",
    criterion: "The price is a whole number of cents.",
    slices: [
      {
        title: "Take a percentage off",
        turns: [
          { writes: "discount", summary: "Added discounted(). All tests pass." },
          { cue: "849.15", writes: "discount-rounded", summary: "Added discounted(), which rounds to whole cents." },
        ],
      },
    ],
  },
  {
    number: 17,
    slug: "vat-invoices",
    title: "VAT on invoices",
    story: "As a buyer, I see the VAT on my invoice.",
    criterion: "The invoice names the country and the amount.",
    slices: [
      {
        title: "Look up the rate by country",
        turns: [{ writes: "vat-rates", summary: "Added vat(), with the rates of DE, FR and NL." }],
      },
      {
        title: "Print it on the invoice",
        blockedBy: [1],
        turns: [
          { result: "blocked", summary: "Which country's rate applies: billing or shipping?" },
          { cue: ANSWER, writes: "vat-invoice", summary: "Added vatLine(), at the shipping country's rate." },
        ],
      },
    ],
  },
  {
    number: 21,
    slug: "order-export",
    title: "Export orders as CSV",
    story: "As a bookkeeper, I can export the orders.",
    criterion: "A name with a comma stays one field.",
    slices: [{ title: "Write the rows", turns: [{ writes: "csv-unquoted", summary: "Added csv(), with a test." }] }],
    findings: { turns: [{ writes: "csv", summary: "csv() now quotes each name." }] },
    inspected: { file: "src/export.js", wants: "field(name)", lacks: "writes the name with no quotes" },
  },
  {
    number: 24,
    slug: "free-shipping",
    title: "Free shipping from €50",
    story: "As a buyer, I pay no shipping on a large order.",
    criterion: "An order of exactly €50 ships free.",
    slices: [{ title: "Waive the fee", turns: [{ writes: "shipping", summary: "Added shipping(), free from €50." }] }],
  },
];

/** The two nights do not see it. It is left for `afk run` in the demo's shell. */
export const ENCORE = {
  number: 28,
  slug: "saved-carts",
  title: "Saved carts",
  story: "As a buyer, I find my cart again when I sign in.",
  criterion: "The current cart wins over the saved one.",
  slices: [{ title: "Merge carts at sign-in", turns: [{ writes: "saved-cart", summary: "Added mergeCarts()." }] }],
};
