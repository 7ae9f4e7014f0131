// The passes that change a function, each in the diff editor. The address of each side says all that
// it takes to make its text, so each tab stays with its own file, also after a reload.
import * as vscode from "vscode";
import { type Anchor, chooseFunction, followEdit, placeOf } from "./functions";
import { explained, plain } from "./messages";
import * as protocol from "./protocol";
import { isOutdated, type Server } from "./server";
import { detailOf, fileOf, nameOf, SCHEME, type Texts, viewOf } from "./texts";

const KIND = "passes";
/** Cuts a sentence between words, into pieces that fit one side of the diff. */
const NOTE_LINE = /\S.{0,72}(?=\s|$)|\S+/g;

/** One line of one file on its way through the passes. All its tabs share it. */
interface Trail {
  /** As it was at first, which is what the addresses have. */
  start: Anchor;
  anchor: Anchor;
  /** The last that there were. */
  steps?: Promise<protocol.Step[]>;
}

export class Passes implements vscode.Disposable {
  private readonly trails = new Map<string, Trail>();
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly texts: Texts,
  ) {
    texts.provide(KIND, (uri) => this.textOf(uri).catch((error) => `; ${explained(error)}`));
    this.listeners = vscode.Disposable.from(
      vscode.workspace.onDidChangeTextDocument((change) =>
        this.trails.forEach(({ anchor }) => followEdit(anchor, change)),
      ),
      server.onCompiled((file) => void this.refresh(file)),
    );
  }

  async choose(editor: vscode.TextEditor): Promise<void> {
    const start = await chooseFunction(this.server, editor);
    if (!start) return;
    const trail = { start, anchor: { ...start } };
    this.trails.set(keyOf(start), trail);
    const line = start.line + 1;
    const items = (await this.stepsOf(trail)).map((step, index) => ({
      index,
      label: step.title,
      description: step.failure ? "$(error) fails here" : changesLine(step, line) ? `changes line ${line}` : "",
      detail: plain(step.explanation ?? ""),
    }));
    const title = `Line ${line} of ${nameOf(editor.document.uri)} through the passes`;
    const chosen = await vscode.window.showQuickPick(items, { title });
    if (chosen) await this.show(trail, chosen.index, false);
  }

  async step(by: number): Promise<void> {
    const view = activeView();
    const trail = this.trailOf(view);
    await this.show(trail, indexIn(await this.stepsOf(trail), view) + by, isRaw(view));
  }

  async toggleRaw(): Promise<void> {
    const view = activeView();
    const trail = this.trailOf(view);
    await this.show(trail, indexIn(await this.stepsOf(trail), view), !isRaw(view));
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private trailOf(view: vscode.Uri): Trail {
    const start = { file: fileOf(view).toString(), name: detailOf(view, "name"), line: Number(detailOf(view, "line")) };
    const trail = this.trails.get(keyOf(start)) ?? { start, anchor: { ...start } };
    this.trails.set(keyOf(start), trail);
    return trail;
  }

  private stepsOf(trail: Trail): Promise<protocol.Step[]> {
    return (trail.steps ??= this.ask(trail.anchor).catch((error) => {
      trail.steps = undefined;
      throw error;
    }));
  }

  private async ask(anchor: Anchor): Promise<protocol.Step[]> {
    const place = await placeOf(this.server, anchor);
    return (await (await this.server.client()).sendRequest(protocol.passes, place))?.steps ?? [];
  }

  private async show(trail: Trail, index: number, raw: boolean): Promise<void> {
    const steps = await this.stepsOf(trail);
    const step = steps[index];
    if (!step) return;
    const file = vscode.Uri.parse(trail.start.file);
    const details = { name: trail.start.name, line: String(trail.start.line), step: String(index), title: step.title };
    const [before, after] = ["before", "after"].map((side) => {
      const form = (side === "before" ? (steps[index - 1] ?? step) : step).form;
      const name = `${side}.${form === "spirv" ? "spvasm" : "ll"}`;
      return viewOf(file, KIND, name, { ...details, side, raw: raw ? "yes" : "" });
    });
    const followed = resultOf(step).findIndex(({ line }) => line === trail.anchor.line + 1);
    const cursor = notesOf(step).length + 1 + Math.max(followed, 0);
    const options = { selection: new vscode.Range(cursor, 0, cursor, 0), preview: true };
    const title = `${nameOf(file)} ${index + 1}/${steps.length} ${step.title}`;
    await vscode.commands.executeCommand("vscode.diff", before, after, title, options);
  }

  /** The function before the step or after it. Both sides have the notes, so they are no change. */
  private async textOf(view: vscode.Uri, staleness = ""): Promise<string> {
    const trail = this.trailOf(view);
    const steps = await this.stepsOf(trail);
    const index = indexIn(steps, view);
    const step = steps[index];
    const followed = trail.anchor.line + 1;
    const title = `; ${nameOf(fileOf(view))}: ${staleness}${trail.anchor.name}, following line ${followed}`;
    if (!step) return `${title}\n; This pass no longer changes the function.`;
    const code = resultOf(detailOf(view, "side") === "before" ? (steps[index - 1] ?? step) : step).map((each) => {
      const text = isRaw(view) ? each.text : (each.readable ?? each.text);
      return each.line === followed ? `${text}  ; ◀ line ${followed}` : text;
    });
    return [title, ...notesOf(step), ...code].join("\n");
  }

  /** While the file has a syntax error, or the passes cannot be had, the last ones stay. */
  private async refresh(file: vscode.Uri): Promise<void> {
    const views = vscode.workspace.textDocuments
      .map(({ uri }) => uri)
      .filter((uri) => isPass(uri) && fileOf(uri).toString() === file.toString());
    const inSight = new Set(views.map((view) => this.trailOf(view)));
    for (const trail of this.trails.values()) {
      if (trail.start.file === file.toString() && !inSight.has(trail)) trail.steps = undefined;
    }
    try {
      let staleness = hasSyntaxError(file) ? "STALE, since it has a syntax error: " : "";
      for (const trail of staleness ? [] : inSight) {
        try {
          trail.steps = Promise.resolve(await this.ask(trail.anchor));
        } catch (error) {
          if (isOutdated(error)) return;
          staleness = `STALE, since ${explained(error)}: `;
        }
      }
      for (const view of views) this.texts.set(view, await this.textOf(view, staleness));
    } catch {
      // There have never been any passes, and the view already says why.
    }
  }
}

function keyOf({ file, name, line }: Anchor): string {
  return JSON.stringify([file, name, line]);
}

function isPass(uri: vscode.Uri): boolean {
  return uri.scheme === SCHEME && uri.path.startsWith(`/${KIND}/`);
}

function isRaw(view: vscode.Uri): boolean {
  return detailOf(view, "raw") !== "";
}

/** A click on a tab's button makes it the active one. The address that the button gives may be that of the tab before. */
function activeView(): vscode.Uri {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  if (input instanceof vscode.TabInputTextDiff && isPass(input.modified)) return input.modified;
  throw new Error("this needs the tab of a pass; Show Passes opens one");
}

/** After an edit the pass may be at another place in the list, or at none. */
function indexIn(steps: protocol.Step[], view: vscode.Uri): number {
  const [index, title] = [Number(detailOf(view, "step")), detailOf(view, "title")];
  return steps[index]?.title === title ? index : steps.findIndex((step) => step.title === title);
}

function hasSyntaxError(file: vscode.Uri): boolean {
  return vscode.languages.getDiagnostics(file).some(({ severity, code }) => {
    const name = String(typeof code === "object" ? code.value : code);
    return severity === vscode.DiagnosticSeverity.Error && name.startsWith("syntax/");
  });
}

/** A step to another form marks no code as changed, though it has rewritten all. */
function changesLine(step: protocol.Step, line: number): boolean {
  const hasNewForm = step.name !== "input" && step.lines.every(({ change }) => change === "kept");
  return step.lines.some((each) => each.line === line && (hasNewForm || each.change !== "kept"));
}

function resultOf(step: protocol.Step): protocol.Step["lines"] {
  return step.lines.filter((line) => line.change !== "removed");
}

/** What there is to say about the step, as comments. */
function notesOf(step: protocol.Step): string[] {
  const intrinsics = step.intrinsics.map(({ name, explanation }) => `${name}: ${explanation}`);
  const sentences = [step.failure, step.explanation, ...intrinsics].map((sentence) => plain(sentence ?? ""));
  return sentences.flatMap((sentence) => sentence.match(NOTE_LINE) ?? []).map((piece) => `; ${piece}`);
}
