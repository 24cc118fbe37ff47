// How to tell that a variable or a line of settings holds a credential.

export const URL_WITH_LOGIN = /https?:\/\/[^/\s]+@|:\/\/[^/\s:]*:[^/\s]+@/i;
export const SECRET_NAME =
  /token|secret|passw|credential(?!\W)|api_?key|access_?key|_auth|authident|extraheader|private key/i;

/** `cargo:token` only names a way to sign in. */
export const holdsCredential = (text: string): boolean =>
  SECRET_NAME.test(text.replaceAll("cargo:token", "")) || URL_WITH_LOGIN.test(text);
