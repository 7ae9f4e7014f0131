// The backend in the status bar, and the ways to choose it and the target.
import * as vscode from "vscode";
import { plain } from "./messages";
import * as protocol from "./protocol";
import { isSource, SELECTOR, type Server } from "./server";
import { SECTION } from "./settings";

const TRIPLES = ["spirv64", "spirv32", "spirv1.6-unknown-vulkan1.3-compute", "spirv1.6-unknown-vulkan1.3-pixel"];
const ICONS = { busy: "$(sync~spin)", ready: "$(check)", missing: "$(warning)", off: "$(circle-slash)" };
/** What is said in place of a backend's name. */
const ABSENCES = { busy: "", ready: "not compiled", missing: "no backend", off: "backend off" };

export function showStatus(server: Server): vscode.Disposable {
  const statuses = new Map<string, protocol.Status>();
  const backend = statusItem("backend", "SPIR-V backend", "pickBackend");
  const target = statusItem("target", "SPIR-V target", "pickTarget");
  const stopped = statusItem("stopped", "spirv-lens server", "restart");
  stopped.text = "$(error) spirv-lens is not running";
  stopped.tooltip = "Restart the server";
  let isStopped = false;
  const update = () => {
    const document = vscode.window.activeTextEditor?.document;
    if (isStopped && document && (isSource(document.uri) || vscode.languages.match(SELECTOR, document))) stopped.show();
    else stopped.hide();
    const status = statuses.get(document?.uri.toString() ?? "");
    if (!status) {
      backend.hide();
      target.hide();
      return;
    }
    const absence = ABSENCES[status.state];
    const runs = status.running ? "running" : status.compared?.summary;
    backend.text = `${status.backend || status.state !== "ready" ? ICONS[status.state] : ICONS.missing} ${status.backend ?? absence}${runs ? `, ${runs}` : ""}`;
    backend.tooltip = vscode.workspace.isTrusted
      ? plain(status.message ?? status.compared?.detail ?? "Choose the backend")
      : "The workspace is not trusted";
    target.text = status.target?.replace("-unknown-unknown", "") ?? "another target";
    backend.show();
    if (status.backend || !isSource(vscode.Uri.parse(status.uri))) target.show();
    else target.hide();
  };
  return vscode.Disposable.from(
    backend,
    target,
    stopped,
    server.onRunning((isRunning) => {
      isStopped = !isRunning;
      if (isStopped) statuses.clear();
      update();
    }),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => statuses.delete(uri.toString())),
    server.onStatus((status) => {
      statuses.set(vscode.Uri.parse(status.uri).toString(), status);
      update();
    }),
  );
}

function statusItem(id: string, name: string, command: string): vscode.StatusBarItem {
  const item = vscode.window.createStatusBarItem(`${SECTION}.${id}`, vscode.StatusBarAlignment.Right, 101);
  item.name = name;
  item.command = `${SECTION}.${command}`;
  return item;
}

/** A choice without a value asks for one. */
async function pick(
  server: Server,
  setting: string,
  choices: (vscode.QuickPickItem & { value?: string })[],
  scope?: vscode.ConfigurationTarget,
): Promise<void> {
  const chosen = await vscode.window.showQuickPick([...choices, { label: "Another…", value: undefined }], {
    title: `Choose the ${setting}`,
  });
  if (!chosen) return;
  const validateInput = async (typed: string) => {
    if (!typed.trim()) return undefined;
    const { complaint } = await (
      await server.client()
    ).sendRequest(protocol.checkSetting, { name: setting, value: typed.trim() });
    return complaint && plain(complaint);
  };
  const value = chosen.value ?? (await vscode.window.showInputBox({ title: `The ${setting}`, validateInput }))?.trim();
  if (value === undefined) return;
  // An empty value removes the setting.
  await vscode.workspace.getConfiguration(SECTION).update(setting, value || undefined, scope);
}

export async function pickTarget(server: Server): Promise<void> {
  const choices = [{ label: "As the file says", value: "" }, ...TRIPLES.map((value) => ({ label: value, value }))];
  const { Global, Workspace } = vscode.ConfigurationTarget;
  await pick(server, "triple", choices, vscode.workspace.workspaceFolders ? Workspace : Global);
}

export async function pickBackend(server: Server): Promise<void> {
  const tools = await (await server.client()).sendRequest(protocol.backends, {});
  const choices = tools.map(({ name, path }) => ({ label: name, description: path, value: path }));
  await pick(
    server,
    "backend",
    [{ label: "The newest llc", value: "" }, ...choices],
    vscode.ConfigurationTarget.Global,
  );
}
