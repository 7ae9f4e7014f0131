// The passes that change the function at the cursor, each in the diff editor.
import * as vscode from "vscode";
import * as protocol from "./protocol";
import { placeOf, type Server } from "./server";
import type { Texts } from "./texts";

const WIDEST_NOTE = /\S.{0,72}(?=\s|$)|\S+/g;

export class Passes {
  private steps: protocol.Step[] = [];
  private shown = 0;
  /** The line that is followed, from 1. */
  private line = 0;

  constructor(
    private readonly server: Server,
    private readonly texts: Texts,
  ) {}

  async choose(editor: vscode.TextEditor): Promise<void> {
    const place = placeOf(editor);
    const passes = await (await this.server.client()).sendRequest(protocol.passes, place);
    [this.steps, this.line] = [passes?.steps ?? [], place.position.line + 1];
    const items = this.steps.map((step, index) => ({
      index,
      label: step.title,
      description: this.summary(step),
      detail: step.explanation ?? "",
    }));
    const chosen = await vscode.window.showQuickPick(items, { title: `Line ${this.line} through the passes` });
    if (chosen) await this.show(chosen.index);
  }

  async step(by: number): Promise<void> {
    await this.show(this.shown + by);
  }

  private summary(step: protocol.Step): string {
    const changes = step.lines.filter((line) => line.change !== "kept");
    if (step.failure) return "$(error) fails here";
    return changes.some((line) => line.line === this.line) ? `changes line ${this.line}` : "";
  }

  private async show(index: number): Promise<void> {
    const step = this.steps[index];
    if (!step) return;
    this.shown = index;
    const sentences = [
      step.failure,
      step.explanation,
      ...step.intrinsics.map((each) => `${each.name}: ${each.explanation}`),
    ];
    const notes = sentences.flatMap((sentence) => sentence?.match(WIDEST_NOTE) ?? []).map((piece) => `; ${piece}`);
    const result = (of: protocol.Step) => of.lines.filter((line) => line.change !== "removed");
    const side = (name: string, of: protocol.Step) => {
      const lines = result(of).map((line) => line.text + (line.line === this.line ? `  ; ◀ line ${this.line}` : ""));
      return this.texts.set(
        `passes/${index}/${name}.${of.form === "spirv" ? "spvasm" : "ll"}`,
        [...notes, ...lines].join("\n"),
      );
    };
    const first =
      notes.length +
      Math.max(
        result(step).findIndex((line) => line.line === this.line),
        0,
      );
    const options = { selection: new vscode.Range(first, 0, first, 0), preview: true };
    const title = `${index + 1}/${this.steps.length} ${step.title}`;
    await vscode.commands.executeCommand(
      "vscode.diff",
      side("before", this.steps[index - 1] ?? step),
      side("after", step),
      title,
      options,
    );
  }
}
