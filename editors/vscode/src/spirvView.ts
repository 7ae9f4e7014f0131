// The SPIR-V beside the IR. It follows edits, and the cursor on either side shows its counterpart.
import * as vscode from "vscode";
import { LSPErrorCodes, ResponseError } from "vscode-languageclient/node";
import * as protocol from "./protocol";
import { messageOf, placeOf, type Server } from "./server";
import type { Texts } from "./texts";

const PATH = "SPIR-V.spvasm";
/** A longer file shows only the function at the cursor, which costs the same at any size. */
const LONGEST_WHOLE_FILE = 3000;
const PAUSE_MS = 120;
/** The first line of the view is its title. */
const FIRST_ROW = 1;

export class SpirvView implements vscode.Disposable {
  private source?: vscode.TextEditor;
  private uri?: vscode.Uri;
  private rows: protocol.Row[] = [];
  private timer?: NodeJS.Timeout;
  private request = new vscode.CancellationTokenSource();
  private readonly lamp = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("editor.findMatchHighlightBackground"),
    overviewRulerColor: new vscode.ThemeColor("editorOverviewRuler.findMatchForeground"),
  });
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly texts: Texts,
  ) {
    this.listeners = vscode.Disposable.from(
      vscode.window.onDidChangeTextEditorSelection((event) => this.moved(event.textEditor)),
      vscode.window.onDidChangeActiveTextEditor((editor) => editor && this.moved(editor)),
      vscode.window.onDidChangeVisibleTextEditors(() =>
        this.view() ? this.refreshSoon() : this.source?.setDecorations(this.lamp, []),
      ),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (document === this.source?.document) this.refreshSoon();
        else if (document === this.view()?.document) this.follow();
      }),
      // Also after a change of the target, or of the compiler. The runs do not change the SPIR-V.
      server.onStatus((status) => (status.running || status.state === "ready") && this.refreshSoon()),
    );
  }

  /** `line` counts from 0, and comes from a code lens. */
  async show(source: vscode.TextEditor, line?: number): Promise<void> {
    if (line !== undefined) source.selection = new vscode.Selection(line, 0, line, 0);
    this.source = source;
    this.uri ??= this.texts.set(PATH, "; Compiling…");
    const viewColumn = this.view()?.viewColumn ?? vscode.ViewColumn.Beside;
    await vscode.window.showTextDocument(this.uri, { viewColumn, preserveFocus: true, preview: false });
    await this.refresh();
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(this.listeners, this.lamp, this.request).dispose();
  }

  private view(): vscode.TextEditor | undefined {
    return vscode.window.visibleTextEditors.find((editor) => editor.document.uri.toString() === this.uri?.toString());
  }

  private moved(editor: vscode.TextEditor): void {
    const view = this.view();
    if (!view || !this.source || editor !== vscode.window.activeTextEditor) return;
    if (editor === view) return this.follow();
    const isIr = editor.document.languageId.startsWith("llvm");
    const isOurOwnText = editor.document.uri.scheme === this.uri?.scheme;
    if (!isIr || isOurOwnText) return;
    const isOtherFile = editor.document !== this.source.document;
    this.source = editor;
    if (isOtherFile) this.rows = [];
    const hasRows = this.followSource();
    if (!hasRows && (isOtherFile || !isShownWhole(editor.document))) this.refreshSoon();
  }

  /** The side that has the cursor leads, also when a result comes late. */
  private follow(): void {
    const view = this.view();
    if (!view || !this.source) return;
    if (view !== vscode.window.activeTextEditor) return void this.followSource();
    const row = this.rows[view.selection.active.line - FIRST_ROW];
    const lines = (row ? linesOf(row) : []).map((line) => line - 1);
    this.light(this.source, lines, view);
  }

  /**
   * Lights the line's own rows, or else the declarations that it is the first to need. Tells
   * whether there are any.
   */
  private followSource(): boolean {
    const view = this.view();
    if (!view || !this.source) return false;
    const line = this.source.selection.active.line + 1;
    const all = this.rows.flatMap((row, index) => (linesOf(row).includes(line) ? [{ row, index }] : []));
    const own = all.filter(({ row }) => row.origin !== "module");
    const lines = (own.length > 0 ? own : all).map(({ index }) => index + FIRST_ROW);
    this.light(view, lines, this.source);
    return lines.length > 0;
  }

  private light(editor: vscode.TextEditor, lines: number[], other: vscode.TextEditor): void {
    const ranges = lines.map((line) => new vscode.Range(line, 0, line, 0));
    other.setDecorations(this.lamp, []);
    editor.setDecorations(this.lamp, ranges);
    if (ranges[0]) editor.revealRange(ranges[0], vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }

  private refreshSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.refresh(), PAUSE_MS);
  }

  private async refresh(): Promise<void> {
    if (!this.source || !this.view()) return;
    this.request.cancel();
    this.request = new vscode.CancellationTokenSource();
    const { token } = this.request;
    const { textDocument, position } = placeOf(this.source);
    const place = isShownWhole(this.source.document) ? { textDocument } : { textDocument, position };
    let title: string;
    try {
      const diff = await (await this.server.client()).sendRequest(protocol.diff, { ...place, partial: true }, token);
      if (!diff || token.isCancellationRequested) return;
      // While a line is half typed, the last output stays.
      if (diff.spirv.length > 0) this.rows = diff.spirv;
      title = diff.backend + (diff.extent === "remainder" ? ": what compiles without the faults" : "");
      if (diff.spirv.length === 0) title += " writes no SPIR-V for this text";
    } catch (error) {
      const isOutdated = error instanceof ResponseError && error.code === LSPErrorCodes.ContentModified;
      if (isOutdated || token.isCancellationRequested) return;
      title = messageOf(error);
      this.rows = [];
    }
    const lines = [`; ${title}`, ...this.rows.map((row) => row.readable)];
    this.texts.set(PATH, lines.map((line) => line.replace(/[\r\n]/g, " ")).join("\n"));
    this.follow();
  }
}

/** The line that the row comes from, and then those of the checks that match it. */
function linesOf(row: protocol.Row): number[] {
  return [...(row.line === null ? [] : [row.line]), ...(row.checks ?? [])];
}

function isShownWhole(document: vscode.TextDocument): boolean {
  return document.lineCount <= LONGEST_WHOLE_FILE;
}
