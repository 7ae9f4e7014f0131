// Draws a control-flow graph. A dashed arrow leads from a header to its merge or continue block.
import { graphlib, layout } from "@dagrejs/dagre";
import escape from "escape-html";
import type * as protocol from "./protocol";

/** Laying out more takes minutes, and nobody could read it. */
const MOST_BLOCKS = 500;
const CHARACTER_WIDTH = 8;
const BLOCK_HEIGHT = 46;

export const STYLE = `
  svg { display: block; margin: auto; font: 13px var(--vscode-editor-font-family); text-anchor: middle; }
  g { cursor: pointer; }
  rect { fill: var(--vscode-editorWidget-background); stroke: var(--vscode-editorWidget-border, gray); }
  g:hover rect, g:focus rect { stroke: var(--vscode-focusBorder); stroke-width: 2; }
  text, marker { fill: var(--vscode-foreground); }
  text + text { fill: var(--vscode-descriptionForeground); font-size: 11px; }
  polyline { fill: none; stroke: var(--vscode-foreground); marker-end: url(#arrow); }
  polyline.structure { stroke: var(--vscode-descriptionForeground); stroke-dasharray: 5 4; }
  text.structure { fill: var(--vscode-descriptionForeground); font-size: 11px; }
  p { text-align: center; }
  p + svg { opacity: 0.5; }`;

export function picture({ blocks }: protocol.Graph): string {
  if (blocks.length > MOST_BLOCKS) return `<p>A graph of more than ${MOST_BLOCKS} blocks is not drawn.</p>`;
  const graph = new graphlib.Graph({ multigraph: true })
    .setGraph({ marginx: 20, marginy: 20, ranksep: 40 })
    .setDefaultEdgeLabel(() => ({}));
  blocks.forEach((block, index) => {
    const width = Math.max(block.name.length, block.detail.length) * CHARACTER_WIDTH + 24;
    graph.setNode(String(index), { width, height: BLOCK_HEIGHT });
    for (const successor of block.successors) graph.setEdge(String(index), String(successor));
    for (const role of ["merge", "continue"] as const) {
      const label = { width: role.length * CHARACTER_WIDTH, height: 12, labelpos: "r" };
      if (block[role] !== undefined) graph.setEdge(String(index), String(block[role]), label, role);
    }
  });
  layout(graph);
  const edges = graph.edges().map((edge) => {
    const points = graph.edge(edge).points.map(({ x, y }) => `${x},${y}`);
    if (!edge.name) return `<polyline points="${points.join(" ")}"/>`;
    const { x, y } = graph.edge(edge) as unknown as { x: number; y: number };
    return `<polyline class="structure" points="${points.join(" ")}"/><text class="structure" x="${x}" y="${y}">${edge.name}</text>`;
  });
  const nodes = blocks.map((block, index) => {
    const { x, y, width, height } = graph.node(String(index));
    return `<g data-block="${escape(block.name)}" tabindex="0" role="link" transform="translate(${x} ${y})">
      <rect x="${-width / 2}" y="${-height / 2}" width="${width}" height="${height}" rx="6"/>
      <text y="-3">${escape(block.name)}</text><text y="13">${escape(block.detail)}</text></g>`;
  });
  const arrow =
    '<marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="8" markerHeight="8" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>';
  return `<svg width="${graph.graph().width}" height="${graph.graph().height}">${arrow}${edges.join("")}${nodes.join("")}</svg>`;
}
