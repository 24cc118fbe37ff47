interface Described {
  describe: string;
}

export type Parameter =
  | (Described & { kind: "switch"; alias?: string; hidden?: boolean })
  | (Described & { kind: "value" | "optional"; choices?: string[] })
  /** An option that may be given several times. */
  | (Described & { kind: "values" })
  | (Described & { kind: "required" | "many" });

interface Description {
  name: string;
  summary: string;
  /** What its own --help adds to the summary. */
  about: string;
  examples: string[];
  /** Words that people try for it, which only earn a suggestion. */
  synonyms?: string[];
}

export interface Command extends Description {
  /** Keyed as the command receives them; `spelling` gives the form that is typed. */
  parameters: Record<string, Parameter>;
  run(options: object): Promise<number>;
}

interface Declaration<Options> extends Description {
  parameters: Record<keyof NoInfer<Options>, Parameter> & Record<string, Parameter>;
  load(): Promise<{ run(options: Options): Promise<number> }>;
}

/** Has the compiler check that every option of the command's module has a parameter. */
export const command = <Options>({ load, ...declared }: Declaration<Options>): Command => ({
  ...declared,
  run: async (options) => (await load()).run(options as Options),
});

export const spelling = (key: string): string => key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);

export const takesValue = ({ kind }: Parameter): boolean => kind === "value" || kind === "values";

export const isFlag = (parameter: Parameter): boolean => parameter.kind === "switch" || takesValue(parameter);

// The options that many commands share. Paths are as typed, so they count from the current folder.

export interface Reports {
  json: boolean;
}

export interface Asks {
  autoApprove: boolean;
}

export interface Reads {
  offline: boolean;
}

export const json: Parameter = { kind: "switch", describe: "Print one JSON document" };
export const offline: Parameter = { kind: "switch", describe: "Use no network, and say what is left unchecked" };
export const autoApprove: Parameter = { kind: "switch", alias: "y", describe: "Go ahead without asking" };
/** For commands that need no approval, so that a script can pass -y to whatever changes things. */
export const approvedAnyway: Parameter = { ...autoApprove, hidden: true };
