// The SPIR-V of one file, and the IR between them if the file is a source. They follow edits, and
// the cursor in any pane shows its counterparts in the others.
import * as vscode from "vscode";
import { counterparts, type Lines, type Link, linksOf, type Panes } from "./links";
import { explained } from "./messages";
import * as protocol from "./protocol";
import { isOutdated, isSource, placeAt, type Server } from "./server";
import { fileOf, nameOf, type Texts, viewOf } from "./texts";

/** A longer file shows only the function at the cursor, which costs the same at any size. */
const LONGEST_WHOLE_FILE = 3000;
const PAUSE_MS = 120;
const WAITING = "; Compiling…";

export class SpirvViews implements vscode.Disposable {
  private readonly views = new Map<string, SpirvView>();
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly texts: Texts,
  ) {
    for (const kind of ["spirv", "ir"]) {
      texts.provide(kind, (uri) => {
        this.of(fileOf(uri)).refreshSoon();
        return Promise.resolve(WAITING);
      });
    }
    const each = (act: (view: SpirvView) => void) => this.views.forEach(act);
    this.listeners = vscode.Disposable.from(
      vscode.window.onDidChangeTextEditorSelection(() => each((view) => view.moved())),
      vscode.window.onDidChangeActiveTextEditor(() => each((view) => view.moved())),
      vscode.window.onDidChangeVisibleTextEditors(() => each((view) => view.refreshSoon())),
      vscode.workspace.onDidChangeTextDocument(({ document }) => each((view) => view.changed(document.uri))),
      server.onCompiled((file) => this.views.get(file.toString())?.refreshSoon()),
    );
  }

  /** `line` counts from 0, and comes from a code lens. */
  async show(editor: vscode.TextEditor, line?: number): Promise<void> {
    if (line !== undefined) editor.selection = new vscode.Selection(line, 0, line, 0);
    await this.of(editor.document.uri).show(editor);
  }

  dispose(): void {
    vscode.Disposable.from(this.listeners, ...this.views.values()).dispose();
  }

  private of(file: vscode.Uri): SpirvView {
    const view = this.views.get(file.toString()) ?? new SpirvView(this.server, this.texts, file);
    this.views.set(file.toString(), view);
    return view;
  }
}

class SpirvView implements vscode.Disposable {
  private readonly panes: Panes;
  /** The last output that there was. */
  private diff?: protocol.Diff;
  private links: Link[] = [];
  /** Where the cursor was last, in any of the panes. */
  private leader: { pane: string; line: number };
  private isStale = false;
  private readonly veil = vscode.window.createTextEditorDecorationType({ opacity: "0.5" });
  private timer?: NodeJS.Timeout;
  private request = new vscode.CancellationTokenSource();
  private readonly lamp = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.findMatchHighlightBackground"),
    overviewRulerColor: new vscode.ThemeColor("editorOverviewRuler.findMatchForeground"),
  });

  constructor(
    private readonly server: Server,
    private readonly texts: Texts,
    file: vscode.Uri,
  ) {
    const name = nameOf(file);
    this.panes = { file, ir: viewOf(file, "ir", `${name}.ll`), spirv: viewOf(file, "spirv", `${name}.spvasm`) };
    this.leader = { pane: file.toString(), line: 1 };
  }

  async show(editor: vscode.TextEditor): Promise<void> {
    let column = editor.viewColumn ?? vscode.ViewColumn.One;
    const open = async (uri: vscode.Uri) => {
      const viewColumn = editorOf(uri)?.viewColumn ?? column + 1;
      await vscode.window.showTextDocument(uri, { viewColumn, preserveFocus: true, preview: false });
      column = viewColumn;
    };
    if (isSource(this.panes.file)) await open(this.panes.ir);
    await open(this.panes.spirv);
    clearTimeout(this.timer);
    await this.refresh();
    const source = this.diff?.spirv.find((row) => row.source)?.source;
    if (source) await open(vscode.Uri.file(source.file));
  }

  changed(document: vscode.Uri): void {
    if (document.toString() === this.panes.file.toString()) this.refreshSoon();
    else if (document.query === this.panes.spirv.query) this.follow();
  }

  moved(): void {
    const hasCounterparts = this.follow().size > 0;
    const document = vscode.window.activeTextEditor?.document;
    const isInLongFile = document?.uri.toString() === this.panes.file.toString() && !isShownWhole(document);
    if (!hasCounterparts && isInLongFile) this.refreshSoon();
  }

  refreshSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.refresh(), PAUSE_MS);
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(this.lamp, this.veil, this.request).dispose();
  }

  private isInSight(): boolean {
    return editorOf(this.panes.spirv) !== undefined || editorOf(this.panes.ir) !== undefined;
  }

  /** The pane that has the cursor leads, also when a result comes late. */
  private follow(): Lines {
    const active = vscode.window.activeTextEditor;
    const pane = active?.document.uri.toString() ?? "";
    if (active && this.links.some((link) => link.lines.has(pane))) {
      this.leader = { pane, line: active.selection.active.line + 1 };
    }
    const lit = counterparts(this.isInSight() ? this.links : [], this.leader.pane, this.leader.line);
    for (const editor of vscode.window.visibleTextEditors) {
      const ranges = (lit.get(editor.document.uri.toString()) ?? []).map(
        (line) => new vscode.Range(line - 1, 0, line - 1, 0),
      );
      editor.setDecorations(this.lamp, ranges);
      if (ranges[0]) editor.revealRange(ranges[0], vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    }
    const output = editorOf(this.panes.spirv);
    output?.setDecorations(this.veil, this.isStale ? [new vscode.Range(1, 0, output.document.lineCount, 0)] : []);
    return lit;
  }

  private async refresh(): Promise<void> {
    if (!this.isInSight()) return void this.follow();
    this.request.cancel();
    this.request = new vscode.CancellationTokenSource();
    const { token } = this.request;
    let title: string;
    try {
      const diff = await this.ask(token);
      if (!diff || token.isCancellationRequested) return;
      title = this.take(diff);
    } catch (error) {
      if (isOutdated(error) || token.isCancellationRequested) return;
      title = this.staleTitle(explained(error));
    }
    const lines = [
      `; ${nameOf(this.panes.file)}: ${title}`,
      ...(this.diff?.spirv ?? []).map((row) => withValue(row.readable, row.value)),
    ];
    this.texts.set(this.panes.spirv, lines.map(oneLine).join("\n"));
    if (isSource(this.panes.file)) {
      this.texts.set(
        this.panes.ir,
        this.diff?.ir?.map(({ text, value }) => withValue(text, value)).join("\n") ?? oneLine(`; ${title}`),
      );
    }
    this.follow();
  }

  private async ask(token: vscode.CancellationToken): Promise<protocol.Diff | null> {
    // The server knows only open documents, and after a reload this one may not be.
    const document = await vscode.workspace.openTextDocument(this.panes.file);
    const { textDocument, position } = placeAt(document, editorOf(this.panes.file)?.selection.active.line ?? 0);
    const place = isShownWhole(document) ? { textDocument } : { textDocument, position };
    return (await this.server.client()).sendRequest(protocol.diff, { ...place, partial: true }, token);
  }

  /** Takes a new output, unless there is none or a line is half typed. Gives the title. */
  private take(diff: protocol.Diff): string {
    const broken = diff.diagnostics.find(({ severity, code }) => severity === "error" && code.startsWith("syntax/"));
    if (broken && this.diff) return this.staleTitle(`line ${broken.line} has a syntax error`);
    if (diff.spirv.length === 0 && !diff.ir) return this.staleTitle(`${diff.backend} writes no SPIR-V for this text`);
    this.diff = diff;
    this.isStale = false;
    this.links = linksOf(diff, this.panes);
    const extent = diff.extent === "remainder" ? ", of what compiles without the faults" : "";
    const title = diff.spirv.length === 0 ? `${diff.backend} writes no SPIR-V for this text` : diff.backend + extent;
    return diff.clang ? `${title}, after ${diff.clang}` : title;
  }

  private staleTitle(cause: string): string {
    this.isStale = true;
    return this.diff ? `STALE, since ${cause}` : cause;
  }
}

function editorOf(uri: vscode.Uri): vscode.TextEditor | undefined {
  return vscode.window.visibleTextEditors.find((editor) => editor.document.uri.toString() === uri.toString());
}

function isShownWhole(document: vscode.TextDocument): boolean {
  return document.lineCount <= LONGEST_WHOLE_FILE || isSource(document.uri);
}

function withValue(code: string, value?: string): string {
  return value ? `${code}  ; » ${oneLine(value)}` : code;
}

function oneLine(text: string): string {
  return text.replace(/[\r\n]/g, " ");
}
