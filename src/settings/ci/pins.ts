// Whether PATH has the Node and the Python that the repo pins.
import { textAt } from "../../core/json.ts";
import { ask } from "../../core/programs.ts";
import type { Diagnostic } from "../../generated/schemas.ts";
import { type Project, packageIn } from "./project.ts";

const PATIENCE_MS = 5000;
const TOOL_LISTS = [".tool-versions", "mise.toml", ".mise.toml"];

/** `significant` is how many parts of a version must agree: Node's major, and Python's major and minor. */
const RUNTIMES = [
  { name: "Node", program: "node", files: [".nvmrc", ".node-version"], tool: "node(?:js)?", significant: 1 },
  { name: "Python", program: "python3", files: [".python-version"], tool: "python", significant: 2 },
];
type Runtime = (typeof RUNTIMES)[number];

/** A name such as `lts/*` pins nothing that can be compared. */
function pinOf({ program, files, tool }: Runtime, project: Project): { file: string; version: string } | undefined {
  const inToolList = new RegExp(`^${tool}[ \t]*(?:=[ \t]*\\[?["'])?(.*)`, "m");
  const pins = [
    ...files.map((file) => ({ file, text: project.read(file)?.replace(/^\s*#.*/gm, "") })),
    ...TOOL_LISTS.map((file) => ({ file, text: project.read(file)?.match(inToolList)?.[1] })),
    { file: "package.json", text: textAt(packageIn(project, "."), "volta", program) },
  ];
  const { file, text } = pins.find((pin) => pin.text?.trim()) ?? {};
  const version = text?.match(/^\s*v?(\d+(?:\.\d+){0,2})/)?.[1];
  return file && version ? { file, version } : undefined;
}

/** Asked in the repo's root, where a shim of pyenv or mise heeds the pin, as it does in a run's clone. */
export const versionIn = (root: string) => async (program: string) =>
  (await ask(program, ["--version"], { cwd: root, timeout: PATIENCE_MS })).stdout.match(/\d+\.\d+\.\d+/)?.[0];

export async function otherVersions(
  commands: string,
  project: Project,
  versionOf: (program: string) => Promise<string | undefined>,
): Promise<Diagnostic[]> {
  const warnings: Diagnostic[] = [];
  for (const runtime of RUNTIMES) {
    const { name, program, significant } = runtime;
    // uv fetches the pinned Python by itself.
    const pin = name === "Python" && /\buv (run|sync)\b/.test(commands) ? undefined : pinOf(runtime, project);
    if (!pin) continue;
    const found = await versionOf(program);
    if (`${found}.`.startsWith(`${pin.version.split(".").slice(0, significant).join(".")}.`)) continue;
    warnings.push({
      summary: `${pin.file} pins ${name} ${pin.version}, but your PATH has ${found ?? "none that runs"}`,
      detail: "Runs use the PATH of the shell that books them.",
      fix: `Switch this shell to ${name} ${pin.version} before you go on.`,
    });
  }
  return warnings;
}
