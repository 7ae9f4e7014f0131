// A function's control-flow graph, as a picture whose blocks lead to their lines.
import { randomUUID } from "node:crypto";
import { graphlib, layout } from "@dagrejs/dagre";
import escape from "escape-html";
import * as vscode from "vscode";
import * as protocol from "./protocol";
import { placeAt, type Server } from "./server";

/** Laying out more takes minutes, and nobody could read it. */
const MOST_BLOCKS = 500;
const CHARACTER_WIDTH = 8;
const BLOCK_HEIGHT = 46;

const STYLE = `
  svg { display: block; margin: auto; font: 13px var(--vscode-editor-font-family); text-anchor: middle; }
  g { cursor: pointer; }
  rect { fill: var(--vscode-editorWidget-background); stroke: var(--vscode-editorWidget-border, gray); }
  g:hover rect, g:focus rect { stroke: var(--vscode-focusBorder); stroke-width: 2; }
  text, marker { fill: var(--vscode-foreground); }
  text + text { fill: var(--vscode-descriptionForeground); font-size: 11px; }
  polyline { fill: none; stroke: var(--vscode-foreground); marker-end: url(#arrow); }`;

const SCRIPT = `
  const editor = acquireVsCodeApi();
  for (const block of document.querySelectorAll("[data-block]")) {
    block.onclick = () => editor.postMessage(Number(block.dataset.block));
    block.onkeydown = (event) => event.key === "Enter" && block.onclick();
  }`;

export async function showControlFlow(server: Server, editor: vscode.TextEditor): Promise<void> {
  const graph = await (
    await server.client()
  ).sendRequest(protocol.controlFlow, placeAt(editor.document, editor.selection.active.line));
  if (!graph) throw new Error("the cursor is in no function");
  if (graph.blocks.length > MOST_BLOCKS) throw new Error(`a graph of more than ${MOST_BLOCKS} blocks is not drawn`);
  const where = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
  const panel = vscode.window.createWebviewPanel("spirvLens.controlFlow", graph.function, where, {
    enableScripts: true,
    localResourceRoots: [],
  });
  const nonce = randomUUID();
  panel.webview.html = `<!doctype html>
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
    <style nonce="${nonce}">${STYLE}</style>${picture(graph)}<script nonce="${nonce}">${SCRIPT}</script>`;
  panel.webview.onDidReceiveMessage(async (index: number) => {
    const line = (graph.blocks[index]?.line ?? 1) - 1;
    await vscode.window.showTextDocument(editor.document, {
      viewColumn: editor.viewColumn,
      selection: new vscode.Range(line, 0, line, 0),
    });
  });
}

function picture({ blocks }: protocol.Graph): string {
  const graph = new graphlib.Graph()
    .setGraph({ marginx: 20, marginy: 20, ranksep: 40 })
    .setDefaultEdgeLabel(() => ({}));
  blocks.forEach((block, index) => {
    const width = Math.max(block.name.length, block.detail.length) * CHARACTER_WIDTH + 24;
    graph.setNode(String(index), { width, height: BLOCK_HEIGHT });
    for (const successor of block.successors) graph.setEdge(String(index), String(successor));
  });
  layout(graph);
  const edges = graph.edges().map((edge) => {
    const points = graph.edge(edge).points.map(({ x, y }) => `${x},${y}`);
    return `<polyline points="${points.join(" ")}"/>`;
  });
  const nodes = blocks.map((block, index) => {
    const { x, y, width, height } = graph.node(String(index));
    return `<g data-block="${index}" tabindex="0" role="link" transform="translate(${x} ${y})">
      <rect x="${-width / 2}" y="${-height / 2}" width="${width}" height="${height}" rx="6"/>
      <text y="-3">${escape(block.name)}</text><text y="13">${escape(block.detail)}</text></g>`;
  });
  const arrow =
    '<marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="8" markerHeight="8" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>';
  return `<svg width="${graph.graph().width}" height="${graph.graph().height}">${arrow}${edges.join("")}${nodes.join("")}</svg>`;
}
