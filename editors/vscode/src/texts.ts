// Read-only documents whose text we make. They are files of a file system of ours, since VS Code
// restores only those after a reload.
import { posix } from "node:path";
import * as vscode from "vscode";

export const SCHEME = "spirv-lens";

/** Makes the text of a document that has none yet, from its address alone. */
type Maker = (uri: vscode.Uri) => Promise<string>;

/** The address of a view of `file`. Its `name` is what the tab shows, and gives it its language. */
export function viewOf(file: vscode.Uri, kind: string, name: string, details: Record<string, string> = {}): vscode.Uri {
  const query = new URLSearchParams({ file: file.toString(), ...details }).toString();
  return vscode.Uri.from({ scheme: SCHEME, path: `/${kind}/${name}`, query });
}

export function detailOf(view: vscode.Uri, name: string): string {
  return new URLSearchParams(view.query).get(name) ?? "";
}

export function fileOf(view: vscode.Uri): vscode.Uri {
  return vscode.Uri.parse(detailOf(view, "file"));
}

export function nameOf(file: vscode.Uri): string {
  return posix.basename(file.path);
}

export class Texts implements vscode.FileSystemProvider, vscode.Disposable {
  private readonly texts = new Map<string, { bytes: Uint8Array; mtime: number }>();
  private readonly makers = new Map<string, Maker>();
  private readonly change = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  private readonly registration: vscode.Disposable;
  /** Each text is newer than the one before it, or the editor would not read it again. */
  private clock = Date.now();
  readonly onDidChangeFile = this.change.event;

  constructor(scheme: string) {
    this.registration = vscode.Disposable.from(
      vscode.workspace.registerFileSystemProvider(scheme, this, { isReadonly: true, isCaseSensitive: true }),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.texts.delete(uri.toString())),
    );
  }

  /** `kind` is the first folder of the addresses that `make` is for. The empty kind is for all. */
  provide(kind: string, make: Maker): void {
    this.makers.set(kind, make);
  }

  set(uri: vscode.Uri, text: string): void {
    const bytes = Buffer.from(text);
    const old = this.texts.get(uri.toString());
    if (old && bytes.equals(old.bytes)) return;
    this.texts.set(uri.toString(), { bytes, mtime: ++this.clock });
    if (old) this.change.fire([{ type: vscode.FileChangeType.Changed, uri }]);
  }

  async stat(uri: vscode.Uri): Promise<vscode.FileStat> {
    const { bytes, mtime } = await this.textOf(uri);
    return { type: vscode.FileType.File, ctime: 0, mtime, size: bytes.length };
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    return (await this.textOf(uri)).bytes;
  }

  readonly watch = (): vscode.Disposable => new vscode.Disposable(() => undefined);
  readonly readDirectory = (): [] => [];
  readonly createDirectory = refuse;
  readonly writeFile = refuse;
  readonly delete = refuse;
  readonly rename = refuse;

  dispose(): void {
    vscode.Disposable.from(this.registration, this.change).dispose();
  }

  private async textOf(uri: vscode.Uri): Promise<{ bytes: Uint8Array; mtime: number }> {
    const make = this.makers.get(uri.path.split("/")[1] ?? "") ?? this.makers.get("");
    // VS Code also asks for the folders above a file, which have no query.
    if (!this.texts.has(uri.toString()) && make && uri.query) {
      const text = await make(uri);
      if (!this.texts.has(uri.toString())) this.set(uri, text);
    }
    const text = this.texts.get(uri.toString());
    if (!text) throw vscode.FileSystemError.FileNotFound(uri);
    return text;
  }
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}
