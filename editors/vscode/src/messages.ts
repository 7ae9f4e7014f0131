// What the user is told, in places that show no Markdown.
import * as vscode from "vscode";

/** The server marks code with backticks, which lists and notifications would show as they are. */
export function plain(text: string): string {
  return text.replace(/`([^`]*)`/g, "“$1”");
}

/** The server does not know why it has been told to run no tool. */
export function explained(error: unknown): string {
  const message = plain(error instanceof Error ? error.message : String(error));
  if (vscode.workspace.isTrusted || !message.includes("the backend is turned off")) return message;
  return `${message}, because this folder is not trusted. Run “Workspaces: Manage Workspace Trust” to change that`;
}

/** Shows a notification, and tells whether its button was pressed. */
export async function tell(kind: "error" | "warning" | "note", message: string, button?: string): Promise<boolean> {
  // A notification makes a link of `[text](address)`, and the message may quote the file.
  const text = plain(message).replaceAll("](", "] (");
  const buttons = button ? [button] : [];
  if (kind === "error") return (await vscode.window.showErrorMessage(text, ...buttons)) !== undefined;
  if (kind === "warning") return (await vscode.window.showWarningMessage(text, ...buttons)) !== undefined;
  return (await vscode.window.showInformationMessage(text, ...buttons)) !== undefined;
}
