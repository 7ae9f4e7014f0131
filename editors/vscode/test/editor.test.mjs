// Drives the packaged extension in VS Code. It needs code-server, chromium, spirv-lens and spirv-as
// on PATH. SCREENSHOTS names a folder for a picture of each step.
//
// Each step has a VS Code of its own, so any one can be run alone:
// `node --test --test-name-pattern "passes" test/editor.test.mjs`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";
import { installExtension, SAMPLES, Sandbox } from "./sandbox.mjs";
import { line, PATIENCE_MS, until, Workbench } from "./workbench.mjs";

const root = mkdtempSync(join(tmpdir(), "spirv-lens-"));

before(() => installExtension(root));
after(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));

step(
  "an untrusted workspace gets the built-in checks only",
  { file: "broken/three-faults.ll", isTrusted: false },
  async (editor, page) => {
    await editor.errorSquiggle().waitFor();
    await editor.statusItem("backend off").waitFor();
    // The command for this comes into the palette late, and an open palette is not updated.
    await editor.statusItem("Restricted Mode").click();
    await page
      .getByRole("button", { name: /^Trust(,|$)/ })
      .first()
      .click();
    await page.getByText("You trust this folder").waitFor();
    await page.locator(".monaco-modal-editor-block .codicon-close:visible").first().click();
    await editor.waitForBackend();
  },
);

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

step("a block of the graph leads to its line", { file: "saxpy.ll" }, async (editor) => {
  await editor.waitForBackend();
  await editor.goTo(13);
  await editor.command("SPIR-V Lens: Show Control-Flow Graph");
  // The picture is drawn before its script listens, and a second click does no harm.
  await until("the cursor is on the block's line", async () => {
    await editor.webview().getByText("%done").click();
    return editor.statusItem("Ln 22,").isVisible();
  });
});

step("a diagnostic is explained", { file: "broken/constant-to-generic.ll" }, async (editor, page) => {
  await editor.waitForBackend();
  await editor.errorSquiggle().waitFor();
  await page.keyboard.press("F8");
  await page.locator(".marker-widget").waitFor();
  await editor.command("SPIR-V Lens: Explain Diagnostic");
  await editor.webview().getByRole("heading", { name: "cast/constant-to-generic" }).waitFor();
});

step("a binary opens as disassembly", { file: "saxpy.ll" }, async (editor, page, sandbox) => {
  await editor.waitForBackend();
  execFileSync("spirv-as", [join(SAMPLES, "blur.spvasm"), "-o", join(sandbox.project, "compiled.spv")]);
  await editor.open("compiled.spv");
  await line(page, "OpEntryPoint GLCompute").waitFor();
  await editor.waitForBackend("SPIRV-Tools");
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

step("a missing server is said with its remedy", { file: "saxpy.ll" }, async (editor, page, sandbox) => {
  await editor.waitForBackend();
  // A change is lost until VS Code watches the file, and nothing shows when it does.
  await until("the remedy shows", () => {
    sandbox.configure({ "spirvLens.server": "absent" });
    return page.locator(".notification-list-item", { hasText: "cargo install" }).isVisible();
  });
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

test("the page of a diff links its two sides", async () => {
  const file = join(SAMPLES, "tour/1-pointer-deduction.ll");
  const html = execFileSync("spirv-lens", ["diff", "--format", "html", "--timeout", "600", file], { encoding: "utf8" });
  await withPage("page", { width: 1300, height: 500 }, async (page) => {
    await page.setContent(html);
    await page.locator("[open] div", { hasText: "store i32" }).hover();
    const lit = page.locator("[open] .lit");
    await lit.first().waitFor();
    assert.match((await lit.allInnerTexts()).join("\n"), /store i32.*\n.*OpBitcast.*\n.*OpStore/);
    assert.match(await page.locator("footer").innerText(), /OpTypePointer CrossWorkgroup %i32/);
    await page.getByLabel("Raw ids").check();
    assert.doesNotMatch(await page.locator("[open]").innerText(), /OpLoad %f32/);
  });
});

/** A test that starts in a new VS Code, with the cursor in `file` of the samples. */
function step(name, { file, isTrusted = true, settings = {} }, body) {
  test(name, async () => {
    const sandbox = new Sandbox(root);
    try {
      sandbox.configure(settings);
      const address = await sandbox.start(file, { isTrusted });
      await withPage(name, { width: 1500, height: 640 }, async (page) => {
        const editor = new Workbench(page);
        await page.goto(address);
        await editor.waitForEditor();
        await editor.hideSideBar();
        await body(editor, page, sandbox);
      });
      assert.ok(!sandbox.hasRunWorkspaceProgram(), "the workspace has named a program");
    } finally {
      sandbox.stop();
    }
  });
}

/** Runs `body` on the page of a new browser, which can reach this machine only. */
async function withPage(name, viewport, body) {
  const browser = await chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    timeout: PATIENCE_MS,
  });
  try {
    const page = await browser.newPage({ viewport });
    page.setDefaultTimeout(PATIENCE_MS);
    try {
      await body(page);
    } finally {
      if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
    }
  } finally {
    await browser.close();
  }
}
