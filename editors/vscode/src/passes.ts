// The passes that change the function at the cursor, each in the diff editor.
import * as vscode from "vscode";
import * as protocol from "./protocol";
import { placeAt, type Server } from "./server";
import { SCHEME, type Texts } from "./texts";

/** Cuts a sentence between words, into pieces that fit one side of the diff. */
const NOTE_LINE = /\S.{0,72}(?=\s|$)|\S+/g;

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
    const place = placeAt(editor.document, editor.selection.active.line);
    const passes = await (await this.server.client()).sendRequest(protocol.passes, place);
    this.steps = passes?.steps ?? [];
    this.line = place.position.line + 1;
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
    const notes = notesOf(step);
    const before = this.side(`passes/${index}/before`, this.steps[index - 1] ?? step, notes);
    const after = this.side(`passes/${index}/after`, step, notes);
    const followed = resultOf(step).findIndex((line) => line.line === this.line);
    const cursor = notes.length + Math.max(followed, 0);
    const options = { selection: new vscode.Range(cursor, 0, cursor, 0), preview: true };
    const title = `${index + 1}/${this.steps.length} ${step.title}`;
    await vscode.commands.executeCommand("vscode.diff", before, after, title, options);
  }

  /** A document with the function after `step`. Both sides have the notes, so they are no change. */
  private side(name: string, step: protocol.Step, notes: string[]): vscode.Uri {
    const marker = `  ; ◀ line ${this.line}`;
    const lines = resultOf(step).map(({ text, line }) => (line === this.line ? text + marker : text));
    const extension = step.form === "spirv" ? "spvasm" : "ll";
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${name}.${extension}` });
    this.texts.set(uri, [...notes, ...lines].join("\n"));
    return uri;
  }
}

function resultOf(step: protocol.Step): protocol.Step["lines"] {
  return step.lines.filter((line) => line.change !== "removed");
}

/** What there is to say about the step, as comments. */
function notesOf(step: protocol.Step): string[] {
  const intrinsics = step.intrinsics.map(({ name, explanation }) => `${name}: ${explanation}`);
  const sentences = [step.failure, step.explanation, ...intrinsics];
  return sentences.flatMap((sentence) => sentence?.match(NOTE_LINE) ?? []).map((piece) => `; ${piece}`);
}
