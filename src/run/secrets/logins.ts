// A user and a password in a URL, as in postgres://shop:…@db.shop.io.

export const LOGIN = /:\/\/([^\s:/@"'`]{0,100}):([^\s/@"'`]{1,200})@(\[[\da-f:]{2,40}\]|[\w.-]{0,253})/i;

/** Loopback, and the names that are reserved for examples. */
const NO_REAL_HOST =
  /^(?:127(?:\.\d+){3}|0\.0\.0\.0|\[::1\]|host\.docker\.internal)$|(?:^|\.)(?:localhost|example\.(?:com|org|net)|example|test|invalid)\.?$/i;

export interface Login {
  /** From `://` to the end of the host. */
  text: string;
  password: string;
  /** False for loopback, an example host, and a stock login such as `postgres:postgres@db` in a Compose file. */
  isReal: boolean;
}

/** Whether it has a run of letters and digits that no person would have typed as a word. */
export const looksGenerated = (text: string): boolean =>
  (text.match(/[a-z\d]{12,}/gi) ?? []).some((run) => /\d[a-z]/i.test(run) && /[a-z]\d/i.test(run));

export function loginIn(text: string): Login | undefined {
  const [whole, user, password = "", host = ""] = text.match(LOGIN) ?? [];
  if (!whole) return undefined;
  const isStock = password === user || (!/[.:]/.test(host) && !looksGenerated(password));
  return { text: whole, password, isReal: !NO_REAL_HOST.test(host) && !isStock };
}
