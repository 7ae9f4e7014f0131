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
  MessageType,
  ResponseError,
  ShowMessageNotification,
  State,
  TextDocumentSyncKind,
  type Middleware,
  type StaticFeature,
  type TextDocumentPositionParams,
} from "vscode-languageclient/node";
import { plain, tell } from "./messages";
import * as protocol from "./protocol";
import { reportSetting, SECTION, settings } from "./settings";

export const BINARY_SCHEME = "spirv-lens-binary";

const VERSION_TIMEOUT_MS = 60_000;

/** Other extensions call the two languages by other names. */
export const SELECTOR = ["file", "untitled", BINARY_SCHEME].flatMap((scheme) =>
  ["llvm", "llvm-ir", "spvasm", "spirv"].map((language) => ({ scheme, language })),
);

/** By their names, since their languages belong to other extensions. */
const SOURCES = [{ scheme: "file", pattern: "**/*.{cl,clcpp,hlsl,CL,CLCPP,HLSL}" }];

export function isSource(uri: vscode.Uri): boolean {
  return uri.scheme === "file" && /\.(cl|clcpp|hlsl)$/i.test(uri.path);
}

/** Tells the server that this editor has its own view of the SPIR-V, a status bar, and a way to a setting. */
const plugin: StaticFeature = {
  fillClientCapabilities: (capabilities) =>
    void (capabilities.experimental = { spirvLens: true, spirvLensSettings: true }),
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};

/** Runs the program, away from the workspace: a relative name must not find one of its files. */
export function run(args: string[], input?: Uint8Array, timeout = 0): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(
      program(),
      args,
      { cwd: homedir(), maxBuffer: Infinity, timeout },
      (error, stdout, stderr) => (error ? reject(new Error(stderr || error.message)) : resolve(stdout)),
    );
    // A program that has ended early says why above.
    child.stdin?.on("error", () => undefined).end(input);
  });
}

function program(): string {
  return vscode.workspace.getConfiguration(SECTION).get<string>("server") || "spirv-lens";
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
  const registerOptions = {
    documentSelector: SOURCES,
    syncKind: TextDocumentSyncKind.Incremental as TextDocumentSyncKind,
  };
  const registration = { id: "sources", registerOptions };
  client.getFeature(DidChangeTextDocumentNotification.method).register(registration);
  client.getFeature(DidCloseTextDocumentNotification.method).register(registration);
  client.getFeature(DidOpenTextDocumentNotification.method).register(registration);
}

/** The client shows the message of a request that fails as it is. */
const middleware: Middleware = {
  sendRequest: async (type, parameters, token, next) => {
    try {
      return await next(type, parameters, token);
    } catch (error) {
      if (error instanceof ResponseError) error.message = plain(error.message);
      throw error;
    }
  },
};

function isOurs(document: vscode.TextDocument): boolean {
  return isSource(document.uri) || vscode.languages.match(SELECTOR, document) > 0;
}

export class Server implements vscode.Disposable {
  /** It never fails, and it is not there until a file needs the server. */
  private running?: Promise<LanguageClient | undefined>;
  private readonly statusChange = new vscode.EventEmitter<protocol.Status>();
  private readonly runningChange = new vscode.EventEmitter<boolean>();
  /** The client copies the server's standard error here, and with that its log. */
  private readonly outputChannel = vscode.window.createOutputChannel("spirv-lens");
  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.onDidOpenTextDocument(() => this.startIfNeeded()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => this.sendSettings()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(`${SECTION}.server`)) this.restart();
      else if (change.affectsConfiguration(SECTION)) void this.sendSettings();
    }),
  );
  readonly onStatus = this.statusChange.event;
  /** Says `false` when the server has ended, or has not started. */
  readonly onRunning = this.runningChange.event;

  /** The tools are done with a file: after an edit, or a change of the target or the compiler. */
  onCompiled(listener: (file: vscode.Uri) => void): vscode.Disposable {
    return this.onStatus((status) => {
      if (status.running || status.state !== "busy") listener(vscode.Uri.parse(status.uri));
    });
  }

  /** Any plain text activates the extension, since a `.cl` file may have no language of its own. */
  startIfNeeded(): void {
    if (!this.running && vscode.workspace.textDocuments.some(isOurs)) this.restart();
  }

  restart(): void {
    this.running = this.stop().then(() => this.start());
  }

  async client(): Promise<LanguageClient> {
    if (!this.running) this.restart();
    const client = await this.running;
    if (client?.state === State.Running || client?.state === State.Starting) return client;
    throw new Error(`the server is not running; see the setting \`${SECTION}.server\`, or run Restart Server`);
  }

  async stop(): Promise<void> {
    // One that has crashed cannot be stopped, and need not be.
    await (await this.running)?.dispose().catch(() => undefined);
  }

  dispose(): void {
    vscode.Disposable.from(this.listeners, this.statusChange, this.runningChange, this.outputChannel).dispose();
  }

  private async start(): Promise<LanguageClient | undefined> {
    const complaint = await complaintAboutProgram();
    if (complaint) {
      void reportSetting("server", complaint);
      this.runningChange.fire(false);
      return undefined;
    }
    const command = { command: program(), args: ["lsp"], options: { cwd: homedir() } };
    const { outputChannel } = this;
    const options = { documentSelector: SELECTOR, initializationOptions: settings, outputChannel, middleware };
    const client = new LanguageClient(SECTION, "spirv-lens", command, options);
    client.registerFeature(plugin);
    client.onNotification(protocol.status, (status) => this.statusChange.fire(status));
    client.onNotification(protocol.wrongSetting, ({ name, message }) => void reportSetting(name, message));
    client.onNotification(ShowMessageNotification.type, ({ type, message }) => {
      void tell(type === MessageType.Error ? "error" : type === MessageType.Warning ? "warning" : "note", message);
    });
    client.onDidChangeState(({ newState }) => this.runningChange.fire(newState !== State.Stopped));
    try {
      await client.start();
      syncSources(client);
    } catch {
      // The client has told the user.
      this.runningChange.fire(false);
    }
    return client;
  }

  private async sendSettings(): Promise<void> {
    const client = await this.running;
    if (client?.isRunning())
      await client.sendNotification(DidChangeConfigurationNotification.type, { settings: settings() });
  }
}

/** Another program, such as llc, would be started again and again, with a message each time. */
async function complaintAboutProgram(): Promise<string | undefined> {
  const setting = `the setting \`${SECTION}.server\``;
  try {
    const version = await run(["--version"], undefined, VERSION_TIMEOUT_MS);
    if (version.startsWith("spirv-lens ")) return undefined;
    return `${setting} names \`${program()}\`, which is not spirv-lens. Correct it, or clear it to use the one on PATH.`;
  } catch {
    return `\`${program()}\` cannot be run. Give its path in ${setting}, or build it with \`cargo install --locked --path .\` in its checkout.`;
  }
}
