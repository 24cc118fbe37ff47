// The secrets that can be told by their shape: secretlint's recommended rules, and a few that those lack.
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { LOGIN, loginIn, looksGenerated } from "./logins.ts";

export interface Find {
  /** The secret itself, which must never be shown. */
  text: string;
  index: number;
  /** What it is, in words that may be shown. */
  kind: string;
}

/** The part of secretlint's interface that its scanners use. */
interface Scanner {
  meta: { id: string };
  create(
    context: {
      createTranslator(): (id: string, data: Record<string, string>) => RuleMessage;
      report(found: { message: RuleMessage; range: [number, number] }): void;
    },
    options: object,
  ): { file(source: { content: string; filePath: string }): void };
}

interface RuleMessage {
  id: string;
  /** The first value is the text that was matched. The range is not always exact. */
  data: Record<string, string>;
}

/** With this rule, an agent could switch the others off by a comment. */
const COMMENTS = "@secretlint/secretlint-rule-filter-comments";

/** The rules are called directly: @secretlint/core is asynchronous, and its profiler keeps a record of every call. */
function secretlint(content: string, filePath: string): Find[] {
  const finds: Find[] = [];
  for (const rule of rules as unknown as Scanner[]) {
    if (rule.meta.id === COMMENTS) continue;
    const kind = `what secretlint's ${rule.meta.id.split("-rule-")[1]} rule takes for a secret`;
    const report = ({ message, range }: { message: RuleMessage; range: [number, number] }) => {
      const [text] = Object.values(message.data);
      // The rule for AWS's key ids also reports any twelve digits after `account_id`.
      if (text && message.id !== "AWSAccountID") finds.push({ text, index: content.indexOf(text, range[0]), kind });
    };
    const context = { createTranslator: () => (id: string, data: RuleMessage["data"]) => ({ id, data }), report };
    rule.create(context, { enableIDScanRule: true }).file({ content, filePath });
  }
  return finds;
}

/** Each counts only where the match looks generated, so `sk_live_your_key_goes_here` does not. */
const MORE: [kind: string, shape: RegExp][] = [
  ["an Anthropic token", /\bsk-ant-[a-z]+\d\d-[\w-]{40,200}/g],
  ["a Stripe key", /\b[sr]k_live_\w{20,200}/g],
  ["a Google API key", /\bAIza[\w-]{35}(?![\w-])/g],
  // secretlint knows no EC, PGP or encrypted key, and none that is put together from quoted lines.
  [
    "a private key",
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----(?:[\s\S]{0,120}?[A-Za-z\d+/]{40,4000}){1,200}/g,
  ],
];

const matches = (content: string, shape: RegExp, kind: string): Find[] =>
  [...content.matchAll(shape)].map(({ 0: text, index }) => ({ text, index, kind }));

/** secretlint knows the logins of three databases and of http, and those only with some passwords. */
const otherLogins = (content: string): Find[] =>
  matches(content, new RegExp(LOGIN, "gi"), "a password in a URL").filter(({ text }) =>
    looksGenerated(loginIn(text)?.password ?? ""),
  );

/** Some rules look only at files of certain names, such as `.npmrc`. */
export function findByShape(content: string, path = "text"): Find[] {
  const more = MORE.flatMap(([kind, shape]) => matches(content, shape, kind)).filter(({ text }) =>
    looksGenerated(text),
  );
  return [...secretlint(content, path), ...more, ...otherLogins(content)].flatMap((find) => {
    const login = loginIn(find.text);
    if (!login) return find;
    // A rule's match goes on to the next space, with whatever quotes and brackets follow the URL.
    return login.isReal ? { ...find, text: login.text, index: find.index + find.text.indexOf(login.text) } : [];
  });
}
