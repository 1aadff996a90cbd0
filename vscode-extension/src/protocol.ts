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
  /** While the state is `error`. A compile error has a location. */
  problems?: { message: string; location: { uri: string; range: Range } | null }[];
}

export const COVERAGE_NOTIFICATION = "branchlight/coverage";
export const STATUS_NOTIFICATION = "branchlight/status";
export const GENERATE_COMMAND = "branchlight.generate";
export const COVERAGE_COMMAND = "branchlight.coverage";
export const GO_TO_COMMAND = "branchlight.goTo";
export const TABLE_COMMAND = "branchlight.table";
export const PATHS_COMMAND = "branchlight.paths";
export const FOLLOW_COMMAND = "branchlight.follow";
export const PROMPTS_COMMAND = "branchlight.prompts";
export const MUTATE_COMMAND = "branchlight.mutate";
export const CONFIRM_COMMAND = "branchlight.confirm";
export const REFRESH_COMMAND = "branchlight.refresh";

export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

/** What a command is about: the goal with the key, or the method at the position, or the file. */
export interface Target {
  uri: string;
  key?: string;
  position?: Position;
}

export interface Expectation {
  uri: string;
  range: Range;
  test: string;
  intent: string;
  inputs: string;
  expected: string;
  doubt: string | null;
}

export interface Refreshed {
  uri: string;
  text: string;
  changed: { test: string; was: string; now: string }[];
  left: { test: string; reason: string }[];
}

// The rest is between this extension and the server of its own version, and is no public interface.

export const PREVIEW_REQUEST = "branchlight/preview";
export const VERIFIED_NOTIFICATION = "branchlight/verified";
export const SURVEY_REQUEST = "branchlight/survey";
export const EXPECTATIONS_REQUEST = "branchlight/expectations";
export const UNTITLED_REQUEST = "branchlight/openUntitled";
export const DETAIL_VIEW = "branchlight.view.detail";
export const PICTURE_VIEW = "branchlight.view.picture";
export const TABLE_VIEW = "branchlight.view.table";

/** The test class as it is so far, while generating goes on. There is no draft once that has ended. */
export interface Verified {
  draft?: string | null;
}

/** The answer is the names of the tests to keep. */
export interface Preview {
  file: string;
  text: string;
  tests: { name: string; range: Range }[];
}

export interface Gap {
  key: string;
  label: string;
  range: Range;
  /** How many other missed branches lie behind this one. */
  behind: number;
}

export interface UntestedMethod {
  key: string;
  name: string;
  range: Range;
  called: boolean;
  branches: number;
  lines: number;
  value: number;
  gaps: Gap[];
}

export interface FileDetail {
  uri: string;
  lines: Coverage["lines"];
  methods: { name: string; range: Range; covered: boolean }[];
  branches: { label: string; range: Range; covered: boolean }[];
  /** The most valuable first. */
  untested: UntestedMethod[];
}

export interface Box {
  kind: "entry" | "exit" | "statements" | "decision" | "lambda";
  label: string;
  range: Range;
  reached: boolean;
}

export interface Arrow {
  /** Both are places in `Picture.boxes`. */
  source: number;
  target: number;
  label: string;
  state: "covered" | "missed" | "dead" | "unmeasured" | "excluded" | "plain";
  branch: {
    key: string;
    range: Range;
    description: string;
    wantsTest: boolean;
    /** A shortest way here, as places in `Picture.arrows`. */
    route: number[];
  } | null;
}

export interface Picture {
  key: string;
  title: string;
  line: number;
  /** Changes with any file of the project, since a table depends on the method's callees too. */
  revision: number;
  summary: string;
  stale: boolean;
  boxes: Box[];
  arrows: Arrow[];
}

export interface Table {
  columns: string[];
  rows: { cells: (string | null)[]; inputs: string; outcome: string; route: number[] }[];
  gaps: string[];
}

/** From the extension to the path view. A string in place of the table says why there is none. */
export interface Shown {
  picture: Picture;
  table: Table | string;
  /** The code has changed since the table was made. */
  tableIsStale: boolean;
}

/** From the path view to the extension. */
export type Gesture =
  { kind: "ready" } | { kind: "reveal"; range: Range } | { kind: "generate"; key: string };
