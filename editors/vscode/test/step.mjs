// A test of the packaged extension in VS Code. It needs code-server, chromium, spirv-lens and spirv-as
// on PATH.
//
// Each step has a VS Code of its own, so any one can be run alone:
// `node --test --test-name-pattern "passes" test/editor.test.mjs`.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { withPage } from "./browser.mjs";
import { installExtension, Sandbox } from "./sandbox.mjs";
import { Workbench } from "./workbench.mjs";

const root = mkdtempSync(join(tmpdir(), "spirv-lens-"));

before(() => installExtension(root));
after(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));

/** A test that starts in a new VS Code, with the cursor in `file` of the samples. */
export function step(name, { file, isTrusted = true, settings = {} }, body) {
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
