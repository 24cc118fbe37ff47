# yaml-language-server: $schema=../schemas/selection.schema.json
version: 1
owner: developer@example.com
night: 2027-01-14   # the evening; slots after midnight belong to it
timezone: America/New_York
window: { start: "20:00", end: "08:00" }

# To choose a PRD, delete the # before its dash. They run in this order.
# Then run: afk plan
prds:
  - "012"   # Gift cards at checkout
  #     01 Keep a balance per card (ci)
  #     02 Pay with a card (local-run)
  - "015"   # Back-in-stock alerts
  #     01 Subscribe to a product (ci)
  #     02 Mail the subscribers (ci)
  - "017"   # VAT on invoices
  #     01 Look up the rate by country (ci)
  #     02 Print it on the PDF (ci)
  - "021"   # Export orders as CSV
  #     01 Stream the rows (ci)
  - "024"   # Serve images from a CDN
  #     01 Sign image URLs (staging)
  - "028"   # Saved carts
  #     01 Store a cart per account (ci)
  #     02 Merge carts at sign-in (ci)
  - "031"   # Self-service returns
  #     01 Request a return (ci)
  #     02 Print a label (local-run)
  - "034"   # Dark mode
  #     01 Move colours into tokens (ci)
