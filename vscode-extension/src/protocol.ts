// What the server adds to the Language Server Protocol. docs/interface.md describes it.

export type LineState = "covered" | "partial" | "uncovered";

export interface Coverage {
  uri: string;
  /** The version of the document that the lines refer to. */
  version: number | null;
  stale: boolean;
  lines: { line: number; state: LineState }[];
  branches: { covered: number; total: number };
}

export interface Status {
  state: "idle" | "working" | "error" | "untrusted";
  message: string;
}

export const COVERAGE_NOTIFICATION = "branchlight/coverage";
export const STATUS_NOTIFICATION = "branchlight/status";
export const GENERATE_COMMAND = "branchlight.generate";
export const COVERAGE_COMMAND = "branchlight.coverage";
