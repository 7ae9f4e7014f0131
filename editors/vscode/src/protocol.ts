// The server's own requests, which docs/protocol.md describes. Their lines count from 1.
import { NotificationType, RequestType, type TextDocumentPositionParams } from "vscode-languageclient/node";

export interface Row {
  readable: string;
  line: number | null;
  origin: "exact" | "inferred" | "module";
  /** The lines of the checks that match it. */
  checks?: number[];
  /** In a source file, where `line` is one of that, the line of its IR. */
  ir_line?: number;
  /** In IR, the place that the debug info of `line` names. */
  source?: { file: string; line: number };
  /** What it holds in a run, while the setting `values` is on. */
  value?: string;
}

export interface Diff {
  backend: string;
  extent: "whole" | "slice" | "remainder";
  spirv: Row[];
  diagnostics: { line: number; severity: string; code: string }[];
  /** For a source file, the command that has made its IR, and that IR. */
  clang?: string;
  ir?: { text: string; line: number | null; value?: string }[];
}

export interface Step {
  name: string;
  title: string;
  explanation: string | null;
  form: "ir" | "machine-ir" | "spirv";
  lines: { text: string; readable?: string; line: number | null; change: "kept" | "added" | "removed" }[];
  intrinsics: { name: string; explanation: string }[];
  failure: string | null;
}

export interface Graph {
  function: string;
  blocks: {
    name: string;
    line: number;
    end_line: number;
    detail: string;
    successors: number[];
    merge?: number;
    continue?: number;
  }[];
}

export interface FunctionEntry {
  name: string;
  line: number;
  has_position: boolean;
}

export interface Status {
  uri: string;
  state: "busy" | "ready" | "missing" | "off";
  backend: string | null;
  target: string | null;
  message: string | null;
  /** An older server sends neither of these. */
  running?: boolean;
  compared?: { summary: string; detail: string } | null;
}

type Place = TextDocumentPositionParams;

export const diff = new RequestType<Partial<Place> & { partial: boolean }, Diff | null, void>("spirvLens/diff");
export const passes = new RequestType<Place, { steps: Step[] } | null, void>("spirvLens/passes");
export const controlFlow = new RequestType<Place, Graph | null, void>("spirvLens/controlFlow");
export const explain = new RequestType<{ code: string }, { markdown: string }, void>("spirvLens/explain");
export const backends = new RequestType<object, { name: string; path: string }[], void>("spirvLens/backends");
export const status = new NotificationType<Status>("spirvLens/status");
export const functions = new RequestType<Place, FunctionEntry[] | null, void>("spirvLens/functions");
export const checkSetting = new RequestType<{ name: string; value: string }, { complaint: string | null }, void>(
  "spirvLens/checkSetting",
);
export const wrongSetting = new NotificationType<{ name: string; message: string }>("spirvLens/wrongSetting");
