// The views follow their file.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { SAMPLES } from "./sandbox.mjs";
import { step } from "./step.mjs";
import { line, until } from "./workbench.mjs";

const SAXPY = { file: "saxpy.ll" };

/** Assembles the sample shader with another size of its group, by which the binaries can be told apart. */
function assemble(path, size) {
  const input = readFileSync(join(SAMPLES, "blur.spvasm"), "utf8").replace("LocalSize 64", `LocalSize ${size}`);
  execFileSync("spirv-as", ["-", "-o", path], { input });
}

step("a half-typed line keeps the last SPIR-V, marked as stale", SAXPY, async (editor, page) => {
  const spirv = editor.group(1);
  await page.setViewportSize({ width: 1500, height: 1300 });
  await editor.waitForBackend();
  await editor.command("SPIR-V Lens: Show SPIR-V");
  await editor.tab("saxpy.ll.spvasm").waitFor();
  await line(spirv, "; saxpy.ll: LLVM").waitFor();
  await editor.goTo(18);
  await page.keyboard.insertText("  %twice = fmul flo\n");
  await line(spirv, "STALE, since line 18 has a syntax error").waitFor();
  await line(spirv, "%scaled = OpFMul").waitFor();
  assert.equal(await line(spirv, "OpUnreachable").count(), 0);
  await editor.goTo(18, 20);
  await page.keyboard.insertText("at %a, %a");
  await line(spirv, "; saxpy.ll: LLVM").waitFor();
});

step("each view is there again after a reload", SAXPY, async (editor, page, sandbox) => {
  await editor.waitForBackend();
  assemble(join(sandbox.project, "compiled.spv"), 32);
  await editor.command("SPIR-V Lens: Show SPIR-V");
  await line(editor.group(1), "OpCapability").waitFor();
  await editor.command("SPIR-V Lens: Show Control-Flow Graph");
  await editor.webview().getByText("%done").waitFor();
  await editor.command("SPIR-V Lens: Show Passes");
  await editor.choose("IRTranslator");
  await editor.tab("IRTranslator").dblclick();
  await editor.open("compiled.spv");
  await line(page, "LocalSize 32").waitFor();

  await editor.reload();
  for (const [tab, text] of [
    ["compiled.spv", "LocalSize 32"],
    ["IRTranslator", "OpTypePointer CrossWorkgroup"],
    ["saxpy.ll.spvasm", "OpCapability"],
  ]) {
    await editor.tab(tab).click();
    await line(page, text).waitFor();
  }
  await editor.tab("@saxpy in saxpy.ll").click();
  await editor.webview().getByText("%done").waitFor();
});

step("the graph follows an edit, and a block leads to its line", SAXPY, async (editor, page) => {
  await editor.waitForBackend();
  await editor.command("SPIR-V Lens: Show Control-Flow Graph");
  await editor.webview().getByText("%done").waitFor();
  await editor.goTo(20);
  await page.keyboard.insertText("  br label %extra\nextra:\n");
  await editor.webview().getByText("%extra").waitFor();
  await editor.webview().getByText("%done").click();
  await editor.statusItem("Ln 24,").waitFor();
});

step("a binary follows its file", SAXPY, async (editor, page, sandbox) => {
  const path = join(sandbox.project, "../outside.spv");
  await editor.waitForBackend();
  assemble(path, 32);
  await editor.openPath(path);
  await line(page, "LocalSize 32").waitFor();
  await editor.waitForBackend("SPIRV-Tools");
  assemble(path, 16);
  await line(page, "LocalSize 16").waitFor();
  assemble(`${path}.new`, 8);
  renameSync(`${path}.new`, path);
  await line(page, "LocalSize 8").waitFor();
  rmSync(path);
  await line(page, "does not exist now").waitFor();
  assemble(path, 4);
  await line(page, "LocalSize 4").waitFor();
});

step("each tab of passes stays with its file", SAXPY, async (editor, page) => {
  await editor.waitForBackend();
  await editor.goTo(13);
  await editor.command("SPIR-V Lens: Show Passes");
  await editor.choice("IRTranslator").getByText("changes line 13").waitFor();
  assert.doesNotMatch(await page.locator(".quick-input-list").innerText(), /`/);
  await editor.choose("emit intrinsics");
  await line(page, "◀ line 13").waitFor();
  assert.doesNotMatch(await page.locator(".monaco-diff-editor").innerText(), /`/);
  await editor.tab("saxpy.ll 2/").dblclick();

  // It has several functions, and the cursor is in none.
  await editor.open("three-faults.ll");
  await editor.waitForEditor();
  await editor.command("SPIR-V Lens: Show Passes");
  await page.locator(".quick-input-title", { hasText: "Choose a function" }).waitFor();
  await editor.choose("@");
  await editor.choose("As the backend reads it");
  await editor.tab("three-faults.ll 1/").dblclick();

  await editor.tab("saxpy.ll 2/").click();
  await editor.command("SPIR-V Lens: Next Pass");
  await page.locator(".tab.active", { hasText: /saxpy.ll 3.*IRTranslator/ }).waitFor();
  await page.getByRole("button", { name: "Toggle Raw Machine IR" }).click();
  await until("the numbers are raw", async () => {
    await page.mouse.move(1100, 300);
    await page.mouse.wheel(0, -2000);
    return line(page, "OpTypePointer 5,").isVisible();
  });
});

step("a toast has no backticks", SAXPY, async (editor, page) => {
  await editor.waitForBackend();
  await editor.goTo(13, 5);
  await page.keyboard.press("F2");
  await page.locator(".rename-input:visible").fill("%py");
  await page.keyboard.press("Enter");
  await editor.notification("“%py”").waitFor();
});
