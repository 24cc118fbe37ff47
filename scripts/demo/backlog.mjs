// The eight PRDs of the demo's shop, with the lowest numbers first.

const prd = (number, slug, title, ...slices) => ({ number, slug, title, slices });
const slice = (title, verifyAfter = "ci", more = {}) => ({ title, verifyAfter, ...more });
const AFTER_FIRST = { blockedBy: [1] };

export const BACKLOG = [
  prd(
    12,
    "gift-cards",
    "Gift cards at checkout",
    slice("Keep a balance per card"),
    slice("Pay with a card", "local-run", AFTER_FIRST),
  ),
  prd(15, "stock-alerts", "Back-in-stock alerts", slice("Subscribe to a product"), slice("Mail the subscribers")),
  prd(
    17,
    "vat-invoices",
    "VAT on invoices",
    slice("Look up the rate by country"),
    slice("Print it on the PDF", "ci", AFTER_FIRST),
  ),
  prd(21, "order-export", "Export orders as CSV", slice("Stream the rows")),
  prd(24, "image-cdn", "Serve images from a CDN", slice("Sign image URLs", "staging")),
  prd(28, "saved-carts", "Saved carts", slice("Store a cart per account"), slice("Merge carts at sign-in")),
  prd(31, "returns", "Self-service returns", slice("Request a return"), slice("Print a label", "local-run")),
  prd(34, "dark-mode", "Dark mode", slice("Move colours into tokens")),
];
