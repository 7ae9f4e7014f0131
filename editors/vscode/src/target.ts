// The backend in the status bar, and the ways to choose it and the target.
import * as vscode from "vscode";
import * as protocol from "./protocol";
import { isSource, SECTION, type Server } from "./server";

const TRIPLES = ["spirv64", "spirv32", "spirv1.6-unknown-vulkan1.3-compute", "spirv1.6-unknown-vulkan1.3-pixel"];
const ICONS = { busy: "$(sync~spin)", ready: "$(check)", missing: "$(warning)", off: "$(circle-slash)" };
/** What is said in place of a backend's name. */
const ABSENCES = { busy: "", ready: "not compiled", missing: "no backend", off: "backend off" };

export function showStatus(server: Server): vscode.Disposable {
  const statuses = new Map<string, protocol.Status>();
  const backend = statusItem("backend", "SPIR-V backend", "pickBackend");
  const target = statusItem("target", "SPIR-V target", "pickTarget");
  const update = () => {
    const status = statuses.get(vscode.window.activeTextEditor?.document.uri.toString() ?? "");
    if (!status) {
      backend.hide();
      target.hide();
      return;
    }
    const absence = ABSENCES[status.state];
    const runs = status.running ? "running" : status.compared?.summary;
    backend.text = `${status.backend || status.state !== "ready" ? ICONS[status.state] : ICONS.missing} ${status.backend ?? absence}${runs ? `, ${runs}` : ""}`;
    backend.tooltip = vscode.workspace.isTrusted
      ? (status.message ?? status.compared?.detail ?? "Choose the backend")
      : "The workspace is not trusted";
    target.text = status.target?.replace("-unknown-unknown", "") ?? "another target";
    backend.show();
    if (status.backend || !isSource(vscode.Uri.parse(status.uri))) target.show();
    else target.hide();
  };
  return vscode.Disposable.from(
    backend,
    target,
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
  setting: string,
  choices: (vscode.QuickPickItem & { value?: string })[],
  scope?: vscode.ConfigurationTarget,
): Promise<void> {
  const chosen = await vscode.window.showQuickPick([...choices, { label: "Another…", value: undefined }], {
    title: `Choose the ${setting}`,
  });
  if (!chosen) return;
  const value = chosen.value ?? (await vscode.window.showInputBox({ title: `The ${setting}` }));
  if (value === undefined) return;
  // An empty value removes the setting.
  await vscode.workspace.getConfiguration(SECTION).update(setting, value || undefined, scope);
}

export async function pickTarget(): Promise<void> {
  const choices = [{ label: "As the file says", value: "" }, ...TRIPLES.map((value) => ({ label: value, value }))];
  const { Global, Workspace } = vscode.ConfigurationTarget;
  await pick("triple", choices, vscode.workspace.workspaceFolders ? Workspace : Global);
}

export async function pickBackend(server: Server): Promise<void> {
  const tools = await (await server.client()).sendRequest(protocol.backends, {});
  const choices = tools.map(({ name, path }) => ({ label: name, description: path, value: path }));
  await pick("backend", [{ label: "The newest llc", value: "" }, ...choices], vscode.ConfigurationTarget.Global);
}
