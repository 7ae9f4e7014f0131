// What a user does and sees in VS Code. Each action ends when its effect shows, so that the next
// one starts from a known state however slow the machine is.
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** Only keeps a broken step from hanging the tests. No step that passes depends on it. */
export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 240_000);
const POLL_MS = 250;

/** Asks until the answer is yes, for a condition that no single locator can wait for. */
export async function until(description, isMet) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await isMet())) {
    if (Date.now() > deadline) throw new Error(`gave up waiting until ${description}`);
    await sleep(POLL_MS);
  }
}

/** A line of an editor. The editor draws each space as one that does not break. */
export function line(within, text) {
  const pattern = text.replace(/[.*+?^$()[\]]/g, "\\$&").replaceAll(" ", "\\s");
  return within.locator(".view-line", { hasText: new RegExp(pattern) }).first();
}

export class Workbench {
  constructor(page) {
    this.page = page;
  }

  group(index) {
    return this.page.locator(".editor-group-container").nth(index);
  }

  webview() {
    return this.page.frameLocator("iframe.webview.ready").last().frameLocator("#active-frame");
  }

  statusItem(text) {
    return this.page.locator(".statusbar-item", { hasText: text }).first();
  }

  tab(title) {
    return this.page.locator(".tab", { hasText: title }).first();
  }

  notification(text) {
    return this.page.locator(".notification-list-item", { hasText: text });
  }

  errorSquiggle() {
    return this.page.locator(".squiggly-error").first();
  }

  /** Keys are lost until an editor has the focus. */
  async waitForEditor() {
    await this.page.locator(".editor-group-container .monaco-editor.focused .view-line").first().waitFor();
  }

  /** Waits until the tool of this name has had its say on the file. */
  async waitForBackend(name = /LLVM \d/) {
    await this.statusItem(name).locator(".codicon-check").waitFor();
  }

  /** Waits until a line of the editor is lit as a counterpart. It may move while we wait. */
  async waitForLight(within, text) {
    await until(`\`${text}\` is lit`, async () => {
      const top = await line(within, text).evaluate((element) => element.style.top);
      const lights = within.locator(`.view-overlays > div[style*="top:${top}"] [class*="TextEditorDecorationType"]`);
      return (await lights.count()) > 0;
    });
  }

  async hideSideBar() {
    await this.page.keyboard.press("Control+B");
    await this.page.locator(".part.sidebar").waitFor({ state: "hidden" });
  }

  /** A row of the list that is open, or is about to open. */
  choice(label) {
    return this.page.locator(".quick-input-list .monaco-list-row", { hasText: label }).first();
  }

  async choose(label) {
    await this.choice(label).click();
  }

  /** The address that the window was opened at would open its file again, in front. */
  async reload() {
    const address = new URL(this.page.url());
    address.searchParams.delete("payload");
    await this.page.evaluate((url) => globalThis.history.replaceState(null, "", url), address.href);
    const loaded = this.page.waitForEvent("load");
    await this.command("Developer: Reload Window");
    await loaded;
  }

  async closeSettings() {
    await this.page.locator(".monaco-modal-editor-block .codicon-close:visible").first().click();
  }

  async openPath(path) {
    await this.#quickOpen(path, basename(path));
  }

  async command(title) {
    await this.#quickOpen(`>${title}`, title);
  }

  async open(file) {
    await this.#quickOpen(file, file);
  }

  async goTo(lineNumber, column = 1) {
    await this.#quickOpen(`:${lineNumber}:${column}`, `line ${lineNumber}`);
    // The cursor is already there while the list is open.
    await this.#quickInput().waitFor({ state: "hidden" });
    await this.statusItem(`Ln ${lineNumber}, Col ${column}`).waitFor();
    await this.waitForEditor();
  }

  /** An open hover does not follow later answers, so one that lacks the text is asked for again. */
  async hover(text) {
    const hover = this.page.locator(".monaco-editor .monaco-hover:visible");
    await until(`a hover says \`${text}\``, async () => {
      const shown = (await hover.allInnerTexts()).join("\n").trim();
      if (shown.includes(text)) return true;
      if (shown === "") {
        // This leaves a request that is under way alone.
        await this.page.keyboard.press("Control+K");
        await this.page.keyboard.press("Control+I");
      } else if (!shown.includes("Loading...")) {
        await this.page.keyboard.press("Escape");
      }
      return false;
    });
    await this.page.keyboard.press("Escape");
    await hover.waitFor({ state: "hidden" });
  }

  /** Applies the first fix at the cursor, which has to have this title. */
  async quickFix(title) {
    await this.page.locator(".lightBulbWidget, [class*='codicon-gutter-lightbulb']").first().waitFor();
    await this.page.keyboard.press("Control+.");
    await this.page.locator(".action-widget .monaco-list-row.focused", { hasText: title }).waitFor();
    await this.page.keyboard.press("Enter");
  }

  #quickInput() {
    return this.page.locator(".quick-input-box input");
  }

  async #quickOpen(text, label) {
    await this.#quickInput().waitFor({ state: "hidden" });
    await this.page.keyboard.press("Control+P");
    await this.#quickInput().fill(text);
    await this.choose(label);
  }
}
