// The HTML page of `diff`, in Chromium.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { withPage } from "./browser.mjs";
import { SAMPLES } from "./sandbox.mjs";

/** A test of the page of one sample, on a phone and on a desktop. */
function atBothWidths(name, [file, ...flags], body) {
  for (const viewport of [
    { width: 390, height: 600 },
    { width: 1440, height: 500 },
  ]) {
    test(`${name}, at ${viewport.width} px`, async () => {
      const command = ["diff", "--format", "html", "--timeout", "600", ...flags, join(SAMPLES, file)];
      const { stdout } = spawnSync("spirv-lens", command, { encoding: "utf8" });
      await withPage(`${name} ${viewport.width}`, viewport, async (page) => {
        const errors = [];
        page.on("pageerror", (error) => errors.push(error));
        await page.setContent(stdout);
        await body(page, viewport);
        assert.ok(
          (await page.locator("html").evaluate((html) => html.scrollWidth)) <= viewport.width,
          "it scrolls sideways",
        );
        assert.deepEqual(errors, []);
      });
    });
  }
}

atBothWidths("the page links its two sides", ["tour/1-pointer-deduction.ll"], async (page, { width }) => {
  const store = page.locator("[open] div", { hasText: "store i32" });
  await store.hover();
  const lit = page.locator("[open] .lit");
  await lit.first().waitFor();
  assert.match((await lit.allInnerTexts()).join("\n"), /store i32.*\n.*OpBitcast.*\n.*OpStore/);
  assert.match(await page.locator("footer").innerText(), /OpTypePointer CrossWorkgroup %i32[^]*Point at a line/);
  assert.ok((await store.boundingBox()).width > width * 0.4, "the code has too little room");
  await page.getByLabel("Raw ids").check();
  assert.doesNotMatch(await page.locator("[open]").innerText(), /OpLoad %f32/);
});

atBothWidths("a failing module has its faults on their lines", ["broken/three-faults.ll"], async (page, { height }) => {
  assert.doesNotMatch(await page.locator("main").innerText(), /`/);
  assert.match(await page.locator(".remark").innerText(), /what compiles without the faults/);
  assert.equal(await page.locator("tr.error").count(), 3);
  assert.ok((await page.locator("[open] .spirv div").count()) > 0, "no function has its SPIR-V");
  await page.locator(".problem a").last().click();
  const { y } = await page.locator("tr.error .ir .lit").boundingBox();
  assert.ok(y >= 0 && y < height, "the line is out of sight");
});

atBothWidths("a miscompile opens at its first difference", ["tour/7-wrong-code.ll", "--run"], async (page) => {
  const now = page.locator(".now");
  assert.match((await now.allInnerTexts()).join("\n"), /sitofp.*✗ -1\.0\n.*✗ 1\.0/);
  await page.getByRole("button", { name: "Step back" }).click();
  assert.equal(await page.locator("samp.differs").count(), 0);
  await page.getByRole("button", { name: "First difference" }).click();
  assert.equal(await page.locator("samp.differs").count(), 2);
});

const INPUT = ["--group-size=2", "--arg=a=2", "--arg=x=1,3", "--arg=y=10,20", "--arg=n=2"];

atBothWidths("a run is stepped through", ["saxpy.ll", ...INPUT], async (page) => {
  const now = page.locator(".ir .now");
  await page.getByLabel("invocation").selectOption("1");
  await page.locator("[open] .ir div", { hasText: "fadd" }).click();
  assert.match(await now.innerText(), /26\.0$/);
  await page.keyboard.press("ArrowRight");
  assert.match(await now.innerText(), /%y\[1\] ← 26\.0$/);
  assert.match(await page.locator(".spirv .now").innerText(), /OpStore.*26\.0$/);
});
