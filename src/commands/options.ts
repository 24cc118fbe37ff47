// What each command receives from the command line. Paths are as typed, so they count from the current folder.

interface Reports {
  json: boolean;
}

interface Asks {
  autoApprove: boolean;
}

interface Reads {
  offline: boolean;
}

export interface InitOptions extends Reports {
  prds: string[];
  all: boolean;
  force: boolean;
  night?: string;
  window?: string;
  timezone?: string;
}

export interface QueueOptions extends Reports, Reads {
  all: boolean;
}

export interface PlanOptions extends Reports, Reads {
  file?: string;
  out?: string;
  diff: boolean;
  detailedExitcode: boolean;
}

export interface ApplyOptions extends Reports, Asks {
  savedPlan?: string;
  file?: string;
}

export interface DestroyOptions extends Reports, Asks {
  prds: string[];
}

export interface ReleaseOptions extends Reports, Asks {
  prd: string;
}

export interface ImportOptions extends Reports {
  prd: string;
  routine: string;
  slot?: string;
}

export interface StatusOptions extends Reports, Reads {
  night?: string;
}

export interface ReconcileOptions extends Reports, Asks {}

export interface DoctorOptions extends Reports, Asks {
  live: boolean;
}

export interface SetupOptions {
  environment?: string;
  worker?: "builtin" | "afk-worker";
  tracker?: "markdown" | "github";
}

export interface CompletionOptions {
  shell?: "bash" | "zsh";
}
