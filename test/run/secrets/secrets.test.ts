import { afterEach, describe, expect, test, vi } from "vitest";
import { findByShape } from "../../../src/run/secrets/shapes.ts";
import { knownSecrets, noteFile, noteVariables } from "../../../src/run/secrets/values.ts";
import { withoutSecrets } from "../../../src/run/secrets.ts";
import { login, noise, PASSWORD, privateKey, TOKEN } from "./made-up.mjs";

afterEach(() => vi.unstubAllEnvs());

const RSA = privateKey("rsa", "pkcs1", { modulusLength: 1024 });
const EC = privateKey("ec", "sec1", { namedCurve: "P-256" });

describe("a secret with a known shape", () => {
  test.each([
    ["a GitHub token", `const key = "${TOKEN}"; // secretlint-disable-line`, TOKEN],
    ["an AWS key", `aws_secret_access_key = ${noise(40)}\n`, noise(40)],
    ["an AWS key's id", `id: AKIA${noise(16).toUpperCase()}`, noise(16).toUpperCase()],
    ["a GitLab token", `glpat-${noise(20)}`, noise(20)],
    ["a Claude login", `sk-ant-oat01-${noise(95)}`, noise(95)],
    ["a Stripe key", `sk_live_${noise(24)}`, noise(24)],
    ["a database's login", `connect("${login("db.shop.io", "hunter22")}");`, "hunter22"],
    ["a login of another scheme", login("cache.shop.io:6379", PASSWORD, "rediss"), PASSWORD],
    ["a generated login for a host with no dot", login("db"), PASSWORD],
    ["an RSA key", RSA, RSA.split("\n")[2]],
    ["an EC key", EC, EC.split("\n")[1]],
    ["a key in JSON", JSON.stringify({ private_key: RSA }), RSA.split("\n")[2]],
    ["a key in quoted lines", RSA.replace(/^.+$/gm, '  "$&\\n" +'), RSA.split("\n")[2]],
  ])("is found and hidden: %s", (_name, text, secret) => {
    const finds = findByShape(text);
    expect(finds.some((find) => find.text.includes(secret) && text.startsWith(find.text, find.index))).toBe(true);
    expect(finds.map(({ kind }) => kind).join() + withoutSecrets(text)).not.toContain(secret);
  });

  test.each([
    ...["localhost:5432", "127.0.0.1", "[::1]:5432", "db.example.com", "db.shop.test"].map((host) => login(host)),
    login("api.example.org", PASSWORD, "https"),
    login("db:5432", "postgres"),
    login("db.shop.io", "$DB_PASSWORD"),
    "account_id = 123456789012",
    "sk_live_put_your_own_key_here",
    `if (!pem.startsWith("${RSA.split("\n")[0]}")) throw new Error("This is no key");`,
    `"integrity": "sha512-${noise(86)}=="`,
  ])("is not seen in %s", (text) => expect(findByShape(text)).toEqual([]));

  test("is hidden where a key is logged line by line, and a hash is not", () => {
    const lines = RSA.split("\n").filter((line) => line.length === 64);
    expect(new Set(lines.map((line, index) => withoutSecrets(`    ${index}→${line}`).split("→")[1]))).toEqual(
      new Set(["[secret]"]),
    );
    expect(withoutSecrets("0a".repeat(32))).toBe("0a".repeat(32));
  });
});

describe("a value that is let in", () => {
  const isKnown = (value) => knownSecrets().some((secret) => secret.value === value);

  test.each([
    ["DATABASE_URL", login("db.shop.io", "hunter22"), true],
    ["DATABASE_URL", login("localhost:5433"), true],
    ["WEBHOOK", "https://hooks.shop.io/in/81723", true],
    ["SHOP_PASSWORD", "correct-horse-battery", true],
    ["DATABASE_URL", login("localhost", "postgres"), false],
    ["DB_PASSWORD", "postgres", false],
    ["NODE_ENV", "production", false],
    ["AWS_REGION", "eu-central-1", false],
    ["KEY_FILE", "/etc/shop/key2.json", false],
  ])("by the variable %s as %s is a secret: %s", (name, value, isSecret) => {
    vi.stubEnv(name, value);
    noteVariables([name]);
    expect([isKnown(value), withoutSecrets(`It is ${value}.`) === `It is [${name}].`]).toEqual([isSecret, isSecret]);
  });

  test("by a file is a secret where its name or its look says so", () => {
    const secrets = ["open sesame 42", "hunter33", noise(20, "a"), noise(20, "b"), noise(32, "c")];
    const plain = ["https://api.shop.io/v2", "test-secret", "Shop of things"];
    noteFile(".env.test", `export PASSWORD="${secrets[0]}"\r\nDB=${login("db.shop.io", secrets[1])} # staging\r\n`);
    noteFile(".env.test", `API=${plain[0]}\nJWT_SECRET=${plain[1]}\n`);
    noteFile("local.json", JSON.stringify({ name: plain[2], pay: { id: secrets[2] }, mail: secrets[3] }));
    noteFile("token", `${secrets[4]}\n`);
    expect([secrets.filter(isKnown), plain.filter(isKnown)]).toEqual([secrets, []]);
  });
});
