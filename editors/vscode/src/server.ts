// Starts the language server, and keeps it told of the settings.
import { execFile } from "node:child_process";
import { homedir } from "node:os";
import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  LanguageClient,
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

export function placeOf(editor: vscode.TextEditor): TextDocumentPositionParams {
  const line = editor.document.lineAt(editor.selection.active.line);
  const position = { line: line.lineNumber, character: line.firstNonWhitespaceCharacterIndex };
  return { textDocument: { uri: editor.document.uri.toString() }, position };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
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
