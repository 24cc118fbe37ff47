// Made-up secrets. Each is put together from parts, so that no scanner finds one in this repo.
import { createHash, generateKeyPairSync } from "node:crypto";

/** Letters and digits that look random, and are the same each time. */
export const noise = (length, seed = "") =>
  createHash("shake256", { outputLength: 2 * length })
    .update(seed)
    .digest("base64")
    .replace(/\W/g, "")
    .slice(0, length);

export const TOKEN = `ghp_${noise(36)}`;
export const PASSWORD = `k7Qm2x${noise(10)}`;
export const login = (host, password = PASSWORD, scheme = "postgres") => `${scheme}://shop:${password}@${host}/orders`;

export const privateKey = (type, encoding, options) =>
  generateKeyPairSync(type, options).privateKey.export({ type: encoding, format: "pem" });
