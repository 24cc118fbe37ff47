import yargs from "yargs";
import { print } from "../../views/terminal.ts";
import type { OptionsOf } from "../table.ts";

export async function run({ shell = process.env.SHELL?.includes("zsh") ? "zsh" : "bash" }: OptionsOf<"completion">) {
  // The dialect comes from $SHELL, both now and at each Tab, but that names only the login shell.
  process.env.SHELL = shell;
  yargs()
    .scriptName("afk")
    .completion()
    .parseSync(["completion"], {}, (_error, _argv, script) => {
      print(script.replace("afk --get-yargs-completions", `SHELL=${shell} $&`).trimEnd().split("\n"));
    });
  return 0;
}
