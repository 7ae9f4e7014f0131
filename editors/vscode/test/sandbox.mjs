// A VS Code for one step alone: its own server, settings and copy of the samples. Nothing that a
// step does or leaves open can reach another.
import { execFileSync, spawn } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const SAMPLES = fileURLToPath(new URL("../../../samples", import.meta.url));

const USER_SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.activityBar.location": "hidden",
  "workbench.quickOpen.closeOnFocusLost": false,
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "telemetry.telemetryLevel": "off",
  "files.autoSave": "off",
  "files.hotExit": "off",
  "extensions.autoCheckUpdates": false,
  "security.workspace.trust.startupPrompt": "never",
};

/** On a busy machine a tool must be late, and not fail. */
const MACHINE_SETTINGS = { "spirvLens.timeout": 600 };

const QUIET = ["--disable-telemetry", "--disable-update-check", "--disable-getting-started-override"];

/** Installs the packaged extension under `root`, for all sandboxes there. */
export function installExtension(root) {
  execFileSync("code-server", [
    ...folderFlags(root, join(root, "installer")),
    "--install-extension",
    "spirv-lens.vsix",
  ]);
}

export class Sandbox {
  #root;
  #home;
  #server;

  constructor(root) {
    this.#root = root;
    this.#home = mkdtempSync(join(root, "step-"));
    this.project = join(this.#home, "samples");
    cpSync(SAMPLES, this.project, { recursive: true });
    writeJson(join(this.#home, "data/User/settings.json"), USER_SETTINGS);
    this.configure({});
    this.#setTrap();
  }

  /** Replaces the machine's settings, which are the only ones that may name a program. */
  configure(settings) {
    writeJson(join(this.#home, "data/Machine/settings.json"), { ...MACHINE_SETTINGS, ...settings });
  }

  machineSettings() {
    return readFileSync(join(this.#home, "data/Machine/settings.json"), "utf8");
  }

  /** Starts the server, and gives the address at which it shows the project with `file` open. */
  async start(file, { isTrusted }) {
    const flags = [...folderFlags(this.#root, this.#home), ...QUIET, "--auth", "none", "--bind-addr", "127.0.0.1:0"];
    if (isTrusted) flags.push("--disable-workspace-trust");
    // VSCODE_CLI keeps this PATH, which a login shell would replace.
    const env = {
      ...process.env,
      VSCODE_CLI: "1",
      EXTENSIONS_GALLERY: "{}",
      XDG_CACHE_HOME: join(this.#home, "cache"),
    };
    this.#server = spawn("code-server", flags, { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
    const address = await addressOf(this.#server);
    const fileAddress = `vscode-remote://${address.host}${join(this.project, file)}`;
    address.searchParams.set("folder", this.project);
    address.searchParams.set("payload", JSON.stringify([["openFile", fileAddress]]));
    return address.href;
  }

  /** Ends the server's whole process group. */
  stop() {
    const isRunning = this.#server?.exitCode === null && this.#server.signalCode === null;
    if (isRunning) process.kill(-this.#server.pid, "SIGKILL");
  }

  /** Makes `path` a name of the language server. */
  linkServer(path) {
    symlinkSync(execFileSync("sh", ["-c", "command -v spirv-lens"], { encoding: "utf8" }).trim(), path);
  }

  hasRunWorkspaceProgram() {
    return existsSync(join(this.#home, "trapped"));
  }

  /** The workspace's own settings name a program, which must never be run. */
  #setTrap() {
    const trap = join(this.project, "trap");
    writeFileSync(trap, `#!/bin/sh\ntouch '${this.#home}/trapped'\n`, { mode: 0o755 });
    writeJson(join(this.project, ".vscode/settings.json"), { "spirvLens.server": trap, "spirvLens.llc": trap });
  }
}

function folderFlags(root, home) {
  return [
    `--extensions-dir=${join(root, "extensions")}`,
    `--user-data-dir=${join(home, "data")}`,
    `--config=${join(home, "config.yaml")}`,
  ];
}

async function addressOf(server) {
  let address;
  for await (const line of createInterface(server.stdout)) {
    address = /http:\/\/127\S+/.exec(line)?.[0];
    if (address) break;
  }
  if (!address) throw new Error("code-server has ended without listening");
  // A full pipe would block the server.
  server.stdout.resume();
  return new URL(address);
}

function writeJson(path, value) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(value));
}
