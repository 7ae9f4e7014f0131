// A function's control-flow graph. It follows edits, and its blocks lead to their lines.
import { randomUUID } from "node:crypto";
import escape from "escape-html";
import * as vscode from "vscode";
import { type Anchor, chooseFunction, followEdit, placeOf } from "./functions";
import { picture, STYLE } from "./graphPicture";
import { explained } from "./messages";
import * as protocol from "./protocol";
import { isOutdated, type Server } from "./server";
import { nameOf } from "./texts";

const VIEW_TYPE = "spirvLens.controlFlow";
const OPTIONS = { enableScripts: true, localResourceRoots: [] };
const PAUSE_MS = 200;

/** It asks for the picture when it starts, since VS Code ends it while its tab is hidden. */
const SCRIPT = `
  const editor = acquireVsCodeApi();
  const choose = ({ target }) => {
    const block = target.closest("[data-block]")?.dataset.block;
    if (block) editor.postMessage({ block });
  };
  addEventListener("click", choose);
  addEventListener("keydown", (event) => event.key === "Enter" && choose(event));
  addEventListener("message", ({ data }) => {
    editor.setState(data.anchor);
    document.querySelector("main").innerHTML = data.html;
  });
  editor.postMessage({});`;

export async function showControlFlow(server: Server, editor: vscode.TextEditor): Promise<void> {
  const anchor = await chooseFunction(server, editor);
  if (!anchor) return;
  const where = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
  new GraphView(server, vscode.window.createWebviewPanel(VIEW_TYPE, titleOf(anchor), where, OPTIONS), anchor).start();
}

export function restoreControlFlow(server: Server): vscode.Disposable {
  return vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
    deserializeWebviewPanel: (panel, anchor?: Anchor) => {
      if (anchor) new GraphView(server, panel, anchor).start();
      else panel.dispose();
      return Promise.resolve();
    },
  });
}

function titleOf({ name, file }: Anchor): string {
  return `${name} in ${nameOf(vscode.Uri.parse(file))}`;
}

class GraphView {
  /** The last graph that there was. */
  private picture = "";
  private timer?: NodeJS.Timeout;
  private isClosed = false;

  constructor(
    private readonly server: Server,
    private readonly panel: vscode.WebviewPanel,
    private readonly anchor: Anchor,
  ) {}

  start(): void {
    const listeners = vscode.Disposable.from(
      this.panel.webview.onDidReceiveMessage(({ block }: { block?: string }) =>
        block ? this.goTo(block) : this.refresh(),
      ),
      vscode.workspace.onDidChangeTextDocument((change) => {
        followEdit(this.anchor, change);
        this.changed(change.document.uri);
      }),
      this.server.onCompiled((file) => this.changed(file)),
    );
    this.panel.onDidDispose(() => {
      this.isClosed = true;
      clearTimeout(this.timer);
      listeners.dispose();
    });
    const nonce = randomUUID();
    this.panel.webview.html = `<!doctype html>
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
      <style nonce="${nonce}">${STYLE}</style><main></main><script nonce="${nonce}">${SCRIPT}</script>`;
  }

  private changed(file: vscode.Uri): void {
    if (file.toString() !== this.anchor.file) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.refresh(), PAUSE_MS);
  }

  private async ask(): Promise<protocol.Graph> {
    const place = await placeOf(this.server, this.anchor);
    const graph = await (await this.server.client()).sendRequest(protocol.controlFlow, place);
    if (!graph) throw new Error(`the blocks of ${this.anchor.name} cannot be read`);
    return graph;
  }

  private async refresh(): Promise<void> {
    let html: string;
    try {
      html = this.picture = picture(await this.ask());
    } catch (error) {
      if (isOutdated(error)) return;
      html = `<p>${this.picture ? "STALE, since " : ""}${escape(explained(error))}</p>${this.picture}`;
    }
    if (this.isClosed) return;
    this.panel.title = titleOf(this.anchor);
    await this.panel.webview.postMessage({ html, anchor: this.anchor });
  }

  /** The picture may be older than the text, so the block is looked for again by its name. */
  private async goTo(name: string): Promise<void> {
    const graph = await this.ask().catch(() => undefined);
    const block = graph?.blocks.find((each) => each.name === name);
    if (!block) return;
    const file = vscode.Uri.parse(this.anchor.file);
    const inSight = vscode.window.visibleTextEditors.find(
      ({ document }) => document.uri.toString() === this.anchor.file,
    );
    const selection = new vscode.Range(block.line - 1, 0, block.line - 1, 0);
    await vscode.window.showTextDocument(file, { viewColumn: inSight?.viewColumn ?? vscode.ViewColumn.One, selection });
  }
}
