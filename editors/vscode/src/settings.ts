// Our settings, and the way back to one that is wrong.
import * as vscode from "vscode";
import { tell } from "./messages";

export const SECTION = "spirvLens";

/**
 * All settings of the section go to the server, under the same names. They go inside the section's key: otherwise a
 * workspace's `spirvLens.spirvLens` would pass for the section, and could set what only the user may.
 */
export function settings(): object {
  const all = vscode.workspace.getConfiguration().get<{ noBackend: boolean }>(SECTION);
  return { [SECTION]: { ...all, noBackend: all?.noBackend || !vscode.workspace.isTrusted } };
}

/** One message, with a button that opens the setting. `name` is without the section. */
export async function reportSetting(name: string, message: string): Promise<void> {
  const named = message.replace(`setting \`${name}\``, `setting \`${SECTION}.${name}\``);
  if (await tell("warning", `spirv-lens: ${named}`, "Open Setting")) await openSetting(name);
}

/** In a remote window the user's tab hides the settings that name a program, and the remote one wins over it. */
export async function openSetting(name: string): Promise<void> {
  const isInWorkspace = vscode.workspace.getConfiguration(SECTION).inspect(name)?.workspaceValue !== undefined;
  const tab = isInWorkspace
    ? "openWorkspaceSettings"
    : vscode.env.remoteName
      ? "openRemoteSettings"
      : "openGlobalSettings";
  await vscode.commands.executeCommand(`workbench.action.${tab}`, { query: `@id:${SECTION}.${name}` });
}

export async function toggleValues(): Promise<void> {
  const section = vscode.workspace.getConfiguration(SECTION);
  const isInWorkspace = section.inspect("values")?.workspaceValue !== undefined;
  const { Global, Workspace } = vscode.ConfigurationTarget;
  await section.update("values", !section.get("values"), isInWorkspace ? Workspace : Global);
}
