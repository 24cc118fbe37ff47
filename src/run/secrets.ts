// What a command or an agent says ends up in the ledger and the PR, which others can read.
import { homedir } from "node:os";
import { redact } from "../git/git.ts";
import { plainLine } from "./process/output.ts";
import { findByShape } from "./secrets/shapes.ts";
import { knownSecrets } from "./secrets/values.ts";

/** Output is cut, and is logged line by line. So the start of a private key is hidden, and so is a line from within one. */
const PIECE_OF_KEY =
  /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----[\s\S]*?(?:-----END [A-Z ]*-----|$(?![\s\S]))|(?<=^[\s\d+:→-]{0,20})(?=[\w+/]*[a-z])(?=[\w+/]*[A-Z])(?=[\w+/]*\d)(?:[A-Za-z\d+/]{70}|[A-Za-z\d+/]{64})$/gm;

export const plainText = (text: string): string => text.split("\n").map(plainLine).join("\n");

export function withoutSecrets(text: string): string {
  const named = knownSecrets().reduce((rest, { name, value }) => rest.replaceAll(value, () => `[${name}]`), text);
  const rest = redact(named).replace(PIECE_OF_KEY, "[secret]");
  const finds = findByShape(rest).sort((a, b) => b.text.length - a.text.length);
  return finds.reduce((hidden, find) => hidden.replaceAll(find.text, "[secret]"), rest);
}

/** Makes a text fit to leave the machine: plain, with no secret, and with paths that say nothing about its owner. */
export function forOthers(text: string, { clone, folder }: { clone?: string; folder: string }): string {
  const places: [string | undefined, string][] = [
    [clone, "."],
    [folder, "[run]"],
    [homedir(), "~"],
  ];
  return places.reduce(
    (rest, [path, name]) => (path && path.length > 1 ? rest.replaceAll(path, name) : rest),
    withoutSecrets(plainText(text)).trim(),
  );
}
