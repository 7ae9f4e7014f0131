// Chromium, for the editor and for the HTML page. SCREENSHOTS names a folder for a picture of each test.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { PATIENCE_MS } from "./workbench.mjs";

/** Runs `body` on the page of a new browser, which can reach this machine only. */
export async function withPage(name, viewport, body) {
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
