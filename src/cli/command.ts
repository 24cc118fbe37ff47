export type Parameter = { describe: string } & (
  | { kind: "switch"; alias?: string; hidden?: boolean }
  /** `takes` names the value in the help. `values` is an option that may be given several times. */
  | { kind: "value" | "values"; takes: string; choices?: readonly string[] }
  | { kind: "required" | "optional" | "many"; choices?: readonly string[] }
);

/** What the command receives for a parameter. */
export type ValueOf<Declared extends Parameter> = {
  switch: boolean;
  required: string;
  many: string[];
  values: string[];
  value: Chosen<Declared> | undefined;
  optional: Chosen<Declared> | undefined;
}[Declared["kind"]];
type Chosen<Declared> = Declared extends { choices: readonly (infer Choice)[] } ? Choice : string;

interface Declaration {
  name: string;
  summary: string;
  /** What its own --help adds to the summary. */
  about: string;
  examples: readonly string[];
  /** Words that people try for it, which only earn a suggestion. */
  synonyms?: readonly string[];
  /** Keyed as the command receives them; `spelling` gives the form that is typed. */
  parameters: Record<string, Parameter>;
  /** Its file in `commands/`, which exports `run(options: OptionsOf<name>)`. */
  load(): Promise<object>;
}

export interface Command extends Declaration {
  run(options: object): Promise<number>;
}

/** Keeps the exact names and kinds, from which `OptionsOf` is worked out. */
export const command = <const Declared extends Declaration>(declared: Declared) => ({
  ...declared,
  run: async (options: object) => ((await declared.load()) as Pick<Command, "run">).run(options),
});

export const spelling = (key: string): string => key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);

export const takesValue = ({ kind }: Parameter): boolean => kind === "value" || kind === "values";

export const isFlag = (parameter: Parameter): boolean => parameter.kind === "switch" || takesValue(parameter);

/** Its positional arguments, such as `<prd>` and `[more..]`. */
export const signature = ({ parameters }: Command): string[] =>
  Object.entries(parameters).flatMap(([key, parameter]) => {
    if (isFlag(parameter)) return [];
    if (parameter.kind === "required") return `<${spelling(key)}>`;
    return `[${spelling(key)}${parameter.kind === "many" ? ".." : ""}]`;
  });

// The options that many commands share. Paths are as typed, so they count from the current folder.

export const json = { kind: "switch", describe: "Print one JSON document" } as const;
export const offline = { kind: "switch", describe: "Use no network, and say what is left unchecked" } as const;
export const autoApprove = { kind: "switch", alias: "y", describe: "Go ahead without asking" } as const;
/** For commands that need no approval, so that a script can pass -y to whatever changes things. */
export const approvedAnyway = { ...autoApprove, hidden: true } as const;
