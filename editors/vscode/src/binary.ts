// Opens a .spv file as its disassembly, in an ordinary read-only editor so that hover and
// navigation work there.
import * as vscode from "vscode";
import { BINARY_SCHEME, run } from "./server";

export function registerBinaries(): vscode.Disposable {
  const change = new vscode.EventEmitter<vscode.Uri>();
  const disassemblyOf = (binary: vscode.Uri) =>
    vscode.Uri.from({ scheme: BINARY_SCHEME, path: `${binary.path}.spvasm`, query: binary.toString() });
  const watcher = vscode.workspace.createFileSystemWatcher("**/*.spv");
  watcher.onDidChange((binary) => change.fire(disassemblyOf(binary)));
  return vscode.Disposable.from(
    change,
    watcher,
    vscode.workspace.registerTextDocumentContentProvider(BINARY_SCHEME, {
      onDidChange: change.event,
      provideTextDocumentContent: async (uri) => {
        const bytes = await vscode.workspace.fs.readFile(vscode.Uri.parse(uri.query));
        return run(["format", "-"], bytes).catch((error: Error) => `; ${error.message}`);
      },
    }),
    vscode.window.registerCustomEditorProvider("spirvLens.binary", {
      openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
      // Not awaited: an editor cannot be closed before it has been opened.
      resolveCustomEditor: ({ uri }, panel) =>
        void vscode.window
          .showTextDocument(disassemblyOf(uri), { viewColumn: panel.viewColumn, preview: false })
          .then(() => void panel.dispose()),
    }),
  );
}
