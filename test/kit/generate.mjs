// The fast tests need no dist/, but src/ imports the validators that are made from schemas/.
import { generate } from "../../scripts/generate.mjs";

export async function setup() {
  if (!process.env.AFK_SKIP_BUILD) await generate();
}
