// Opens a .spv file as its disassembly, in an ordinary read-only editor so that hover and
// navigation work there.
import * as vscode from "vscode";
import { BINARY_SCHEME, run } from "./server";
import { nameOf, Texts } from "./texts";

/** A watcher misses a file outside the workspace, and one that is replaced by a rename. */
const POLL_MS = 1000;

export function registerBinaries(): vscode.Disposable {
  const texts = new Texts(BINARY_SCHEME);
  /** By the address of each disassembly, the stamp of the file that it was made from. */
  const stamps = new Map<string, string>();
  const disassemble = async (view: vscode.Uri) => {
    const binary = vscode.Uri.parse(view.query);
    if (view.path !== disassemblyOf(binary).path) throw vscode.FileSystemError.FileNotFound(view);
    const stamp = await stampOf(binary);
    stamps.set(view.toString(), stamp);
    if (stamp === "") return `; ${nameOf(binary)} does not exist now`;
    try {
      return await run(["format", "-"], await vscode.workspace.fs.readFile(binary));
    } catch (error) {
      return `; ${(error as Error).message}`;
    }
  };
  texts.provide("", disassemble);
  const lookForChanges = async () => {
    for (const { uri } of vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme === BINARY_SCHEME)) {
      const isOutdated = (await stampOf(vscode.Uri.parse(uri.query))) !== stamps.get(uri.toString());
      if (isOutdated) texts.set(uri, await disassemble(uri));
    }
    timer.refresh();
  };
  const timer = setTimeout(() => void lookForChanges(), POLL_MS);
  return vscode.Disposable.from(
    texts,
    new vscode.Disposable(() => clearTimeout(timer)),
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

function disassemblyOf(binary: vscode.Uri): vscode.Uri {
  return vscode.Uri.from({ scheme: BINARY_SCHEME, path: `${binary.path}.spvasm`, query: binary.toString() });
}

/** Empty if there is no such file. */
async function stampOf(file: vscode.Uri): Promise<string> {
  try {
    const { ctime, mtime, size } = await vscode.workspace.fs.stat(file);
    return `${ctime} ${mtime} ${size}`;
  } catch {
    return "";
  }
}
