// A wrong setting has a way back. The window of code-server is a remote one.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { step } from "./step.mjs";
import { line, until } from "./workbench.mjs";

step(
  "an untrusted workspace gets the built-in checks only",
  { file: "broken/three-faults.ll", isTrusted: false },
  async (editor, page) => {
    await editor.errorSquiggle().waitFor();
    await editor.statusItem("backend off").waitFor();
    await editor.command("SPIR-V Lens: Show SPIR-V");
    await line(editor.group(1), "because this folder is not trusted").waitFor();
    // The command for this comes into the palette late, and an open palette is not updated.
    await editor.statusItem("Restricted Mode").click();
    await page
      .getByRole("button", { name: /^Trust(,|$)/ })
      .first()
      .click();
    await page.getByText("You trust this folder").waitFor();
    await editor.closeSettings();
    await editor.waitForBackend();
  },
);

step("a missing server is said with its remedy", { file: "saxpy.ll" }, async (editor, page, sandbox) => {
  await editor.waitForBackend();
  // A change is lost until VS Code watches the file, and nothing shows when it does.
  await until("the remedy shows", () => {
    sandbox.configure({ "spirvLens.server": "absent" });
    return page.locator(".notification-list-item", { hasText: "cargo install" }).isVisible();
  });
});

for (const [name, wrong, complaint] of [
  ["llc", "/no/such/llc", "there is no program"],
  ["server", "llc-22", "which is not spirv-lens"],
  ["targetEnv", "vulcan", "is ignored"],
]) {
  const settings = { [`spirvLens.${name}`]: wrong };
  step(
    `a wrong ${name} gets one message, which leads to the setting`,
    { file: "saxpy.ll", settings },
    async (editor, page, sandbox) => {
      const messages = editor.notification("spirv-lens");
      await editor.notification(complaint).waitFor();
      if (name === "server") await editor.statusItem("spirv-lens is not running").waitFor();
      if (name === "llc") await editor.statusItem("no backend").waitFor();
      assert.equal(await messages.count(), 1);
      const text = await messages.innerText();
      assert.ok(text.includes(`spirvLens.${name}`), text);
      assert.doesNotMatch(text, /`|Install LLVM|--llc|SPIRV_LENS_LLC/);

      await page.getByRole("button", { name: "Open Setting", exact: true }).click();
      const field = page.locator(".setting-item-control input:visible");
      await until(
        "the setting shows its value",
        async () => (await field.count()) === 1 && (await field.inputValue()) === wrong,
      );
      await field.fill("");
      await field.press("Tab");
      await until("the setting is saved", () => !sandbox.machineSettings().includes(wrong));
      await editor.closeSettings();
      await editor.waitForBackend();
    },
  );
}

step(
  "the status bar tells when the server is gone, and a restart recovers",
  { file: "saxpy.ll" },
  async (editor, page, sandbox) => {
    await editor.waitForBackend();
    const program = join(sandbox.project, "../lens");
    await until("the status bar says so", () => {
      sandbox.configure({ "spirvLens.server": program });
      return editor.statusItem("spirv-lens is not running").isVisible();
    });
    assert.equal(await page.locator(".statusbar-item .codicon-check:visible").count(), 0);
    sandbox.linkServer(program);
    await editor.command("SPIR-V Lens: Restart Server");
    await editor.waitForBackend();
  },
);

step("a misspelt triple is not saved", { file: "saxpy.ll" }, async (editor, page, sandbox) => {
  const input = page.locator(".quick-input-box input");
  await editor.waitForBackend();
  await editor.command("SPIR-V Lens: Choose Target");
  await editor.choose("Another");
  await page.locator(".quick-input-title", { hasText: "The triple" }).waitFor();
  for (const [triple, complaint] of [
    ["sprv64", "sprv64"],
    ["spirv1.6-unknown-vulkan1.3-compte", "did you mean “compute”"],
  ]) {
    await input.fill(triple);
    await page.locator(".quick-input-message", { hasText: complaint }).waitFor();
    await input.press("Enter");
  }
  assert.doesNotMatch(readFileSync(join(sandbox.project, ".vscode/settings.json"), "utf8"), /triple/);
  await input.fill("spirv32v1.2");
  await page.locator(".quick-input-message", { hasText: "Enter" }).waitFor();
  await input.press("Enter");
  await editor.statusItem("spirv32v1.2").waitFor();
});
