// Drives the packaged extension in VS Code. It needs code-server, chromium, spirv-lens and spirv-as on PATH.
// SCREENSHOTS names a folder for a picture of each step.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";

const home = mkdtempSync(join(tmpdir(), "spirv-lens-"));
const project = join(home, "samples");
const flags = [
  "--user-data-dir",
  join(home, "data"),
  "--extensions-dir",
  join(home, "extensions"),
  "--config",
  join(home, "config.yaml"),
];
const settings = {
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
let server, browser, page;

function write(path, value) {
  mkdirSync(join(path, ".."), { recursive: true });
  writeFileSync(path, typeof value === "string" ? value : JSON.stringify(value), { mode: 0o755 });
}

before(async () => {
  cpSync(new URL("../../../samples", import.meta.url), project, { recursive: true });
  execFileSync("spirv-as", [join(project, "blur.spvasm"), "-o", join(project, "compiled.spv")]);
  write(join(home, "data/User/settings.json"), settings);
  write(join(home, "data/Machine/settings.json"), {});
  write(join(project, "trap"), `#!/bin/sh\ntouch '${home}/trapped'\n`);
  write(join(project, ".vscode/settings.json"), {
    "spirvLens.server": join(project, "trap"),
    "spirvLens.llc": join(project, "trap"),
  });
  execFileSync("code-server", [...flags, "--install-extension", "spirv-lens.vsix"]);
  const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-getting-started-override"];
  // VSCODE_CLI keeps this PATH, which a login shell would replace.
  const env = { ...process.env, VSCODE_CLI: "1", EXTENSIONS_GALLERY: "{}", XDG_CACHE_HOME: join(home, "cache") };
  server = spawn("code-server", [...flags, ...quiet, "--auth", "none", "--bind-addr", "127.0.0.1:0"], {
    env,
    detached: true,
  });
  let address;
  for await (const line of createInterface(server.stdout)) if ((address = /http:\/\/127\S+/.exec(line)?.[0])) break;
  server.stdout.resume();
  server.stderr.resume();
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  browser = await chromium.launch({
    executablePath,
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  page = await browser.newPage({ viewport: { width: 1500, height: 640 } });
  page.setDefaultTimeout(90_000);
  await page.goto(`${address}?folder=${encodeURIComponent(project)}`);
  await page.getByRole("treeitem", { name: "saxpy.ll" }).waitFor();
  await page.keyboard.press("Control+B");
});

after(async () => {
  await browser?.close();
  if (server) process.kill(-server.pid, "SIGKILL");
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
});

async function choose(label) {
  await page.locator(".quick-input-list .monaco-list-row", { hasText: label }).first().click();
}

/** Does the action until the result shows: a busy workbench drops keys, and a hover does not follow later answers. */
async function repeat(action, result) {
  for (let tries = 1; ; tries++) {
    await action();
    try {
      return await result.waitFor({ timeout: 5_000 });
    } catch (error) {
      if (tries === 18) throw error;
      await page.keyboard.press("Escape");
    }
  }
}

async function palette(text, label) {
  const input = page.locator(".quick-input-box input");
  await input.waitFor({ state: "hidden" });
  await repeat(() => page.keyboard.press("Control+P"), input);
  await input.fill(text);
  await choose(label);
}

/** Waits for the end of the save too, since closing a changed file asks a question. */
async function save() {
  await page.keyboard.press("Control+S");
  await page.locator(".tab.dirty").waitFor({ state: "detached" });
}

const command = (title) => palette(`>${title}`, title);
const hover = (text) => repeat(() => command("Show or Focus Hover"), page.locator(".monaco-hover", { hasText: text }));
const group = (index) => page.locator(".editor-group-container").nth(index);
const statusBar = (text) => page.locator(".statusbar-item", { hasText: text }).first().waitFor();
const webview = () => page.frameLocator("iframe.webview.ready").last().frameLocator("#active-frame");

async function goTo(line, column = 1) {
  await palette(`:${line}:${column}`, `line ${line}`);
  await statusBar(`Ln ${line}, Col ${column}`);
}

/** The editor draws each space as one that does not break. */
function line(within, text) {
  return within
    .locator(".view-line", { hasText: new RegExp(text.replace(/[.*+?^$()[\]]/g, "\\$&").replaceAll(" ", "\\s")) })
    .first();
}

/** Waits until a line of the editor is lit as a counterpart. */
async function isLit(within, text) {
  await line(within, text).waitFor();
  const top = await line(within, text).evaluate((element) => element.style.top);
  await within
    .locator(`.view-overlays > div[style*="top:${top}"] [class*="TextEditorDecorationType"]`)
    .first()
    .waitFor({ state: "attached" });
}

function step(name, file, body) {
  test(name, async () => {
    try {
      await palette(file, file);
      await page.locator(".tab.active", { hasText: file }).last().waitFor();
      await body();
    } finally {
      if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
      await page.keyboard.press("Escape");
    }
    await command("View: Close All Editors");
    await page.locator(".tab").first().waitFor({ state: "detached" });
  });
}

step("an untrusted workspace gets the built-in checks only", "three-faults.ll", async () => {
  await page.locator(".squiggly-error").first().waitFor();
  await statusBar("backend off");
  await command("Workspaces: Manage Workspace Trust");
  await page
    .getByRole("button", { name: /^Trust(,|$)/ })
    .first()
    .click();
  await page.getByText("You trust this folder").waitFor();
  await page.keyboard.press("Escape");
});

step("a fault is shown and fixed", "6-capabilities.ll", async () => {
  await statusBar(/LLVM \d/);
  await page.locator(".squiggly-error").first().waitFor();
  await goTo(4, 51);
  await hover("Points to float");
  await page.keyboard.press("Escape");
  await goTo(7, 12);
  const fix = page.locator(".action-widget .monaco-list-row.focused", { hasText: "Enable SPV_EXT" });
  await repeat(() => page.keyboard.press("Control+."), fix);
  await page.keyboard.press("Enter");
  await line(page, "--spirv-ext=+SPV_EXT_shader_atomic_float_add").waitFor();
  await page.locator(".squiggly-error").first().waitFor({ state: "detached" });
  await save();
  assert.ok(!existsSync(join(home, "trapped")), "the workspace has named a program");
});

step("the SPIR-V follows the cursor and an edit", "saxpy.ll", async () => {
  await page.locator(".codelens-decoration a", { hasText: "Show SPIR-V" }).click();
  await line(group(1), "OpFunction").waitFor();
  await goTo(17, 17);
  await isLit(group(1), "%scaled = OpFMul");
  for (let count = 0; count < 3; count++) await page.keyboard.press("Backspace");
  await page.keyboard.type("div");
  await page.keyboard.press("Escape");
  await isLit(group(1), "%scaled = OpFDiv");
  await save();
  await line(group(1), "OpStore").click();
  await isLit(group(0), "store float");
  await line(group(0), "%px = getelementptr")
    .or(line(group(0), "%px: ptr"))
    .click({ position: { x: 30, y: 8 } });
  await hover("The backend confirms it");
});

step("the passes are diffs", "saxpy.ll", async () => {
  await statusBar(/LLVM \d/);
  await goTo(13);
  await command("SPIR-V Lens: Show Passes");
  await choose("emit intrinsics");
  await line(page.locator(".monaco-diff-editor"), "@llvm.spv.gep").waitFor();
  await page.getByRole("button", { name: "Next Pass" }).click();
  await page.locator(".tab.active", { hasText: "IRTranslator" }).waitFor();
  await page.getByRole("button", { name: "Previous Pass" }).click();
  await line(page.locator(".monaco-diff-editor"), "@llvm.spv.gep").waitFor();
});

step("a block of the graph leads to its line", "saxpy.ll", async () => {
  await goTo(13);
  await command("SPIR-V Lens: Show Control-Flow Graph");
  await webview().getByText("%done").click();
  await statusBar("Ln 22,");
});

step("a diagnostic is explained", "constant-to-generic.ll", async () => {
  await page.locator(".squiggly-error").first().waitFor();
  await page.keyboard.press("F8");
  await command("SPIR-V Lens: Explain Diagnostic");
  await webview().getByRole("heading", { name: "cast/constant-to-generic" }).waitFor();
});

step("a binary opens as disassembly", "compiled.spv", async () => {
  await line(page, "OpEntryPoint GLCompute").waitFor();
  await statusBar("SPIRV-Tools");
});

step("the target and the backend are chosen", "4-builtins.ll", async () => {
  await page.locator(".statusbar-item", { hasText: "spirv64" }).click();
  await choose("spirv32");
  await statusBar("spirv32");
  await command("SPIR-V Lens: Choose Backend");
  await choose("LLVM 21");
  await statusBar("LLVM 21");
});

step("a missing server is said with its remedy", "saxpy.ll", async () => {
  write(join(home, "data/Machine/settings.json"), { "spirvLens.server": "absent" });
  await page.locator(".notification-list-item", { hasText: "cargo install" }).waitFor();
});

test("the page of a diff links its two sides", async () => {
  const html = execFileSync("spirv-lens", ["diff", "--format", "html", join(project, "tour/1-pointer-deduction.ll")], {
    encoding: "utf8",
  });
  const tab = await browser.newPage({ viewport: { width: 1300, height: 500 } });
  await tab.setContent(html);
  await tab.locator("[open] div", { hasText: "store i32" }).hover();
  assert.match((await tab.locator("[open] .lit").allInnerTexts()).join("\n"), /store i32.*\n.*OpBitcast.*\n.*OpStore/);
  assert.match(await tab.locator("footer").innerText(), /OpTypePointer CrossWorkgroup %i32/);
  if (process.env.SCREENSHOTS) await tab.screenshot({ path: join(process.env.SCREENSHOTS, "page.png") });
  await tab.getByLabel("Raw ids").check();
  assert.doesNotMatch(await tab.locator("[open]").innerText(), /OpLoad %f32/);
});
