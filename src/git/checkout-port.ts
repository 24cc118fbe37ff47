/** Paths are relative to the repo's root, with forward slashes. */
export interface Files {
  /**
   * Empty where the folder is missing. A symlink counts as what it points to; one that leaves the repo throws on use.
   * Throws for a folder that is in a submodule, or that a sparse checkout does not hold whole.
   */
  list(folder: string): { name: string; isFolder: boolean }[];
  /**
   * The text with its BOM and line ends, or undefined where the file is missing. A half-done edit of afk's reads as
   * what HEAD has. Throws an AfkError that names a file over 5 MB, not UTF-8, outside the repo or unreadable.
   */
  read(path: string): string | undefined;
}

export interface FileEdit {
  path: string;
  /** Pure and idempotent: it is applied to HEAD's, the index's and the working tree's text separately. */
  edit(text: string): string;
}

export interface FileChange {
  path: string;
  /** Undefined for a new file. */
  before: string | undefined;
  after: string;
}

/** A file that may differ from origin's default branch. */
export interface Divergence {
  path: string;
  /** `behind` where origin has changed it since the merge base. */
  side: "not-pushed" | "behind";
  /** Undefined where origin lacks the file. */
  onOrigin: string | undefined;
}

export interface Checkout extends Files {
  /**
   * Files under `folder` that may differ from origin, and its gitignored paths (a folder ends in a slash).
   * It follows the symlinks that `list` has met, so call it after reading.
   */
  divergence(folder: string): Promise<{ files: Divergence[]; ignored: string[] }>;
  /** The file's committed texts, newest first. */
  history(path: string): Promise<string[]>;
  /** Edits the working tree alone, noted in the journal so that a crash can be undone. */
  draft(edit: FileEdit): Promise<void>;
  /**
   * One commit of these edits and nothing else, with the user's identity and hooks; none where they change nothing.
   * The user's uncommitted work stays, also in the same files. On failure the files are as they were.
   * A commit that git refuses is an Outage. Throws where HEAD is not on the default branch or a merge is under way.
   */
  commit(edits: FileEdit[], subject: string): Promise<void>;
}
