// A thin client of `spirv-lens lsp`. It does no analysis of its own.
import * as vscode from "vscode";
import type { TextDocumentPositionParams } from "vscode-languageclient/node";
import { registerBinaries } from "./binary";
import { restoreControlFlow, showControlFlow } from "./controlFlow";
import { explain, offerExplanations } from "./explain";
import { explained, tell } from "./messages";
import { Passes } from "./passes";
import { Server } from "./server";
import { SECTION, toggleValues } from "./settings";
import { SpirvViews } from "./spirvView";
import { pickBackend, pickTarget, showStatus } from "./target";
import { SCHEME, Texts } from "./texts";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = new Server();
  const texts = new Texts(SCHEME);
  const view = new SpirvViews(server, texts);
  const passes = new Passes(server, texts);
  running = server;
  context.subscriptions.push(
    server,
    texts,
    view,
    passes,
    restoreControlFlow(server),
    showStatus(server),
    registerBinaries(),
    offerExplanations(server, texts),
    // From a menu the argument is the document's address, and from a code lens a place in it.
    command("showSpirv", (place?: Partial<TextDocumentPositionParams>) => view.show(editor(), place?.position?.line)),
    command("showPasses", () => passes.choose(editor())),
    command("nextPass", () => passes.step(1)),
    command("previousPass", () => passes.step(-1)),
    command("toggleRawPass", () => passes.toggleRaw()),
    command("toggleValues", toggleValues),
    command("showControlFlow", () => showControlFlow(server, editor())),
    command("explain", (code?: string) => explain(editor(), code)),
    command("pickTarget", () => pickTarget(server)),
    command("pickBackend", () => pickBackend(server)),
    command("restart", () => server.restart()),
  );
  server.startIfNeeded();
}

export function deactivate(): Promise<void> | undefined {
  return running?.stop();
}

function editor(): vscode.TextEditor {
  if (!vscode.window.activeTextEditor) throw new Error("this needs an open file");
  return vscode.window.activeTextEditor;
}

function command<Argument>(name: string, run: (argument?: Argument) => Promise<void> | void): vscode.Disposable {
  return vscode.commands.registerCommand(`${SECTION}.${name}`, async (argument?: Argument) => {
    try {
      await run(argument);
    } catch (error) {
      void tell("warning", `spirv-lens: ${explained(error)}`);
    }
  });
}
