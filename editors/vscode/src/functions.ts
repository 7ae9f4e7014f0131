// The function that a view is of: chosen at the cursor, and found again after edits.
import * as vscode from "vscode";
import * as protocol from "./protocol";
import { placeAt, type Server } from "./server";

/** A function, and a line in it. It is kept across a reload, so it is plain data. */
export interface Anchor {
  file: string;
  name: string;
  /** From 0. */
  line: number;
}

/** At the cursor. Outside functions it is the only one, or the user's choice. `undefined` if they make none. */
export async function chooseFunction(server: Server, editor: vscode.TextEditor): Promise<Anchor | undefined> {
  const file = editor.document.uri.toString();
  const { line } = editor.selection.active;
  const all = await functionsOf(server, editor.document, line);
  const around = all.find((each) => each.has_position);
  if (around) return { file, name: around.name, line };
  if (all.length === 0) throw new Error("this file defines no function");
  const items = all.map((each) => ({ label: each.name, description: `line ${each.line}`, each }));
  const chosen = all.length === 1 ? items[0] : await vscode.window.showQuickPick(items, { title: "Choose a function" });
  return chosen && { file, name: chosen.each.name, line: chosen.each.line - 1 };
}

/** Keeps the anchor on its line when lines above it come or go. */
export function followEdit(anchor: Anchor, { document, contentChanges }: vscode.TextDocumentChangeEvent): void {
  if (document.uri.toString() !== anchor.file) return;
  for (const { range, text } of contentChanges) {
    const isAbove = range.end.isBeforeOrEqual(new vscode.Position(anchor.line, 0));
    if (isAbove) anchor.line += text.split("\n").length - 1 - (range.end.line - range.start.line);
  }
}

/** The place to ask the server about. The anchor moves to its function if that is elsewhere now. */
export async function placeOf(server: Server, anchor: Anchor): Promise<ReturnType<typeof placeAt>> {
  // The server knows only open documents, and after a reload this one may not be.
  const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(anchor.file));
  const all = await functionsOf(server, document, anchor.line);
  const found = all.find((each) => each.name === anchor.name) ?? all.find((each) => each.has_position);
  if (!found) throw new Error(`the file no longer defines ${anchor.name}`);
  anchor.name = found.name;
  if (!found.has_position) anchor.line = found.line - 1;
  return placeAt(document, anchor.line);
}

async function functionsOf(
  server: Server,
  document: vscode.TextDocument,
  line: number,
): Promise<protocol.FunctionEntry[]> {
  return (await (await server.client()).sendRequest(protocol.functions, placeAt(document, line))) ?? [];
}
