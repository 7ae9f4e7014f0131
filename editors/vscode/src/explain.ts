// The page of a diagnostic's rule.
import * as vscode from "vscode";
import * as protocol from "./protocol";
import { SELECTOR, type Server } from "./server";
import { SCHEME, type Texts } from "./texts";

export const EXPLAIN = "spirvLens.explain";

/** Those of ours have the form `family/name`. */
function codesOf(diagnostics: readonly vscode.Diagnostic[]): string[] {
  const codes = diagnostics.map(({ code }) => String(typeof code === "object" ? code.value : code));
  return [...new Set(codes.filter((code) => code.includes("/")))];
}

/** Without a `code`, for the diagnostic on the cursor's line. */
export async function explain(editor: vscode.TextEditor, code?: string): Promise<void> {
  const line = editor.document.lineAt(editor.selection.active.line).range;
  const diagnostics = vscode.languages.getDiagnostics(editor.document.uri);
  code ??= codesOf(diagnostics.filter((each) => each.range.intersection(line)))[0];
  if (!code) throw new Error("this line has no diagnostic to explain");
  const uri = vscode.Uri.from({ scheme: SCHEME, path: `/rules/${code}.md`, query: code });
  await vscode.workspace.openTextDocument(uri);
  await vscode.commands.executeCommand("markdown.showPreviewToSide", uri);
}

export function offerExplanations(server: Server, texts: Texts): vscode.Disposable {
  texts.provide(
    "rules",
    async ({ query: code }) => (await (await server.client()).sendRequest(protocol.explain, { code })).markdown,
  );
  const action = (code: string) => {
    const title = `Explain ${code}`;
    return { title, kind: vscode.CodeActionKind.QuickFix, command: { title, command: EXPLAIN, arguments: [code] } };
  };
  return vscode.languages.registerCodeActionsProvider(SELECTOR, {
    provideCodeActions: (_document, _range, { diagnostics }) => codesOf(diagnostics).map(action),
  });
}
