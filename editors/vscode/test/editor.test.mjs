// The extension's features, one step each.
import { step } from "./step.mjs";
import { line } from "./workbench.mjs";

step("a fault is shown and fixed", { file: "tour/6-capabilities.ll" }, async (editor, page) => {
  await editor.waitForBackend();
  await editor.errorSquiggle().waitFor();
  await editor.goTo(4, 51);
  await editor.hover("Points to float");
  await editor.goTo(7, 12);
  await editor.quickFix("Enable SPV_EXT");
  await line(page, "--spirv-ext=+SPV_EXT_shader_atomic_float_add").waitFor();
  await editor.errorSquiggle().waitFor({ state: "detached" });
});

step("the SPIR-V follows the cursor and an edit", { file: "saxpy.ll" }, async (editor, page) => {
  const ir = editor.group(0);
  const spirv = editor.group(1);
  await editor.waitForBackend();
  await page.locator(".codelens-decoration a", { hasText: "Show SPIR-V" }).click();
  await line(spirv, "OpFunction").waitFor();
  await editor.goTo(17, 17);
  await editor.waitForLight(spirv, "%scaled = OpFMul");
  for (let count = 0; count < "mul".length; count++) await page.keyboard.press("Backspace");
  await page.keyboard.type("div");
  await editor.waitForLight(spirv, "%scaled = OpFDiv");
  await line(spirv, "OpStore").click();
  await editor.waitForLight(ir, "store float");
  await editor.command("View: Focus First Editor Group");
  await editor.goTo(13, 4);
  await editor.hover("The backend confirms it");
});

for (const { file, at, code, ir, spirv, typed, fault } of [
  {
    file: "mask.cl",
    at: [3, 10],
    code: "return -(value",
    ir: "icmp slt",
    spirv: "OpSLessThan",
    typed: "atomic_fetch_add((global atomic_float *)masks, 1.0f);",
    fault: "needs the extension",
  },
  {
    file: "lowest_bit.hlsl",
    at: [8, 25],
    code: "positions[id.x] =",
    ir: "%hlsl.firstbitlow",
    spirv: "OpBitcast %v2i32",
    typed: "__builtin_hlsl_group_memory_barrier_with_group_sync();",
    fault: "SequentiallyConsistent",
  },
]) {
  step(`${file} has its faults on their lines, and three panes`, { file: `source/${file}` }, async (editor, page) => {
    await editor.waitForBackend();
    await editor.goTo(...at);
    await editor.hover("but the SPIR-V computes");
    await editor.command("SPIR-V Lens: Show SPIR-V");
    await editor.waitForLight(editor.group(1), ir);
    await editor.waitForLight(editor.group(2), spirv);
    await line(editor.group(2), spirv).click({ position: { x: 20, y: 5 } });
    await editor.waitForLight(editor.group(0), code);

    await editor.command("View: Focus First Editor Group");
    await editor.goTo(8, 1);
    await page.keyboard.insertText(typed);
    await editor.goTo(8, 3);
    await editor.hover(fault);
  });
}

step("a broken check is marked", { file: "lit/increment.ll" }, async (editor, page) => {
  const lens = (title) => page.locator(".codelens-decoration a", { hasText: title }).first();
  await editor.waitForBackend();
  await lens("RUN passed").waitFor();
  await lens("Show SPIR-V").click();
  await line(editor.group(1), "OpFunction").waitFor();
  await editor.goTo(8, 30);
  await editor.waitForLight(editor.group(1), "%next = OpIAdd");
  for (let count = 0; count < "Add".length; count++) await page.keyboard.press("Backspace");
  await page.keyboard.type("Sub ");
  await editor.errorSquiggle().waitFor();
  await lens("RUN failed").waitFor();
  await editor.goTo(8, 28);
  await editor.hover("FileCheck does not find");
});

step("the passes are diffs", { file: "saxpy.ll" }, async (editor, page) => {
  const intrinsic = line(page.locator(".monaco-diff-editor"), "@llvm.spv.gep");
  const activeTab = (title) => page.locator(".tab.active", { hasText: title });
  await editor.waitForBackend();
  await editor.goTo(13);
  await editor.command("SPIR-V Lens: Show Passes");
  await editor.choose("emit intrinsics");
  await intrinsic.waitFor();
  await page.getByRole("button", { name: "Next Pass" }).click();
  await activeTab("IRTranslator").waitFor();
  await page.getByRole("button", { name: "Previous Pass" }).click();
  await activeTab("emit intrinsics").waitFor();
  await intrinsic.waitFor();
});

step("a diagnostic is explained", { file: "broken/constant-to-generic.ll" }, async (editor, page) => {
  await editor.waitForBackend();
  await editor.errorSquiggle().waitFor();
  await page.keyboard.press("F8");
  await page.locator(".marker-widget").waitFor();
  await editor.command("SPIR-V Lens: Explain Diagnostic");
  await editor.webview().getByRole("heading", { name: "cast/constant-to-generic" }).waitFor();
});

step("the target and the backend are chosen", { file: "tour/4-builtins.ll" }, async (editor) => {
  await editor.waitForBackend();
  await editor.statusItem("spirv64").click();
  await editor.choose("spirv32");
  await editor.statusItem("spirv32").waitFor();
  await editor.command("SPIR-V Lens: Choose Backend");
  await editor.choose("LLVM 21");
  await editor.waitForBackend("LLVM 21");
});

step(
  "the log shows in the output channel",
  { file: "saxpy.ll", settings: { "spirvLens.log": "info" } },
  async (editor, page) => {
    const panel = page.locator(".part.panel");
    await editor.waitForBackend();
    // The command that lists the channels comes into the palette late. The drop-down can be waited for.
    await editor.command("Output: Focus on Output View");
    await panel.locator("select:visible").selectOption({ label: "spirv-lens" });
    await line(panel, "INFO ran").waitFor();
  },
);

step("the values of a run are hints, and stand in the view", { file: "tour/7-wrong-code.ll" }, async (editor, page) => {
  await editor.waitForBackend();
  await editor.command("SPIR-V Lens: Show SPIR-V");
  await editor.goTo(7);
  await editor.command("SPIR-V Lens: Toggle Values");
  await line(editor.group(0), "-1.0; the other side has 1.0").waitFor();
  await line(editor.group(1), "1.0; the other side has -1.0").waitFor();
  await editor.command("SPIR-V Lens: Toggle Values");
  await line(page, "the other side has").waitFor({ state: "detached" });
});
