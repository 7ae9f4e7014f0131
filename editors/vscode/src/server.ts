// Starts the language server, and keeps it told of the settings.
import { execFile } from "node:child_process";
import { homedir } from "node:os";
import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  DidChangeTextDocumentNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  LanguageClient,
  LSPErrorCodes,
  ResponseError,
  TextDocumentSyncKind,
  type StaticFeature,
  type TextDocumentPositionParams,
} from "vscode-languageclient/node";
import * as protocol from "./protocol";

export const SECTION = "spirvLens";
export const BINARY_SCHEME = "spirv-lens-binary";

/** Other extensions call the two languages by other names. */
export const SELECTOR = ["file", "untitled", BINARY_SCHEME].flatMap((scheme) =>
  ["llvm", "llvm-ir", "spvasm", "spirv"].map((language) => ({ scheme, language })),
);

/** By their names, since their languages belong to other extensions. */
const SOURCES = [{ scheme: "file", pattern: "**/*.{cl,clcpp,hlsl,CL,CLCPP,HLSL}" }];

export function isSource(uri: vscode.Uri): boolean {
  return uri.scheme === "file" && /\.(cl|clcpp|hlsl)$/i.test(uri.path);
}

/** Tells the server that this editor has its own view of the SPIR-V, and a status bar. */
const plugin: StaticFeature = {
  fillClientCapabilities: (capabilities) => void (capabilities.experimental = { spirvLens: true }),
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};

/** Runs the program, away from the workspace: a relative name must not find one of its files. */
export function run(args: string[], input?: Uint8Array): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(program(), args, { cwd: homedir(), maxBuffer: Infinity }, (error, stdout, stderr) =>
      error ? reject(new Error(stderr || error.message)) : resolve(stdout),
    );
    // A program that has ended early says why above.
    child.stdin?.on("error", () => undefined).end(input);
  });
}

function program(): string {
  return vscode.workspace.getConfiguration(SECTION).get<string>("server") || "spirv-lens";
}

/**
 * All settings of the section go to the server, under the same names. They go inside the section's key: otherwise a
 * workspace's `spirvLens.spirvLens` would pass for the section, and could set what only the user may.
 */
function settings(): object {
  const all = vscode.workspace.getConfiguration().get<{ noBackend: boolean }>(SECTION);
  return { [SECTION]: { ...all, noBackend: all?.noBackend || !vscode.workspace.isTrusted } };
}

/** Where the text of a line starts. It counts from 0. */
export function placeAt(document: vscode.TextDocument, lineNumber: number): TextDocumentPositionParams {
  const line = document.lineAt(Math.min(lineNumber, document.lineCount - 1));
  const position = { line: line.lineNumber, character: line.firstNonWhitespaceCharacterIndex };
  return { textDocument: { uri: document.uri.toString() }, position };
}

/** Whether a request has failed only because the text has changed meanwhile. */
export function isOutdated(error: unknown): boolean {
  return error instanceof ResponseError && error.code === LSPErrorCodes.ContentModified;
}

/** Sends the server the text of source files, and offers nothing else for them: that is clangd's job. */
function syncSources(client: LanguageClient): void {
  const registerOptions = { documentSelector: SOURCES, syncKind: TextDocumentSyncKind.Incremental as TextDocumentSyncKind };
  const registration = { id: "sources", registerOptions };
  client.getFeature(DidChangeTextDocumentNotification.method).register(registration);
  client.getFeature(DidCloseTextDocumentNotification.method).register(registration);
  client.getFeature(DidOpenTextDocumentNotification.method).register(registration);
}

export class Server implements vscode.Disposable {
  private running: Promise<LanguageClient | undefined> = Promise.resolve(undefined);
  private readonly statusChange = new vscode.EventEmitter<protocol.Status>();
  /** The client copies the server's standard error here, and with that its log. */
  private readonly outputChannel = vscode.window.createOutputChannel("spirv-lens");
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.onDidGrantWorkspaceTrust(() => this.sendSettings()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(`${SECTION}.server`)) this.restart();
      else if (change.affectsConfiguration(SECTION)) void this.sendSettings();
    }),
  );
  readonly onStatus = this.statusChange.event;

  /** The tools are done with a file: after an edit, or a change of the target or the compiler. */
  onCompiled(listener: (file: vscode.Uri) => void): vscode.Disposable {
    return this.onStatus((status) => {
      if (status.running || status.state !== "busy") listener(vscode.Uri.parse(status.uri));
    });
  }

  restart(): void {
    this.running = this.stop().then(() => this.start());
  }

  async client(): Promise<LanguageClient> {
    const client = await this.running;
    if (!client) throw new Error("the server is not running");
    return client;
  }

  async stop(): Promise<void> {
    // One that has crashed cannot be stopped, and need not be.
    await (await this.running)?.dispose().catch(() => undefined);
  }

  dispose(): void {
    vscode.Disposable.from(this.listeners, this.statusChange, this.outputChannel).dispose();
  }

  private async start(): Promise<LanguageClient | undefined> {
    try {
      await run(["--version"]);
    } catch {
      void reportMissing();
      return undefined;
    }
    const command = { command: program(), args: ["lsp"], options: { cwd: homedir() } };
    const options = { documentSelector: SELECTOR, initializationOptions: settings, outputChannel: this.outputChannel };
    const client = new LanguageClient(SECTION, "spirv-lens", command, options);
    client.registerFeature(plugin);
    client.onNotification(protocol.status, (status) => this.statusChange.fire(status));
    await client.start();
    syncSources(client);
    return client;
  }

  private async sendSettings(): Promise<void> {
    await (await this.running)?.sendNotification(DidChangeConfigurationNotification.type, { settings: settings() });
  }
}

async function reportMissing(): Promise<void> {
  const remedy = "Build it with `cargo install --locked --path .` in its checkout, or give its path in the settings.";
  if (await vscode.window.showWarningMessage(`spirv-lens cannot run \`${program()}\`. ${remedy}`, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", `${SECTION}.server`);
  }
}
