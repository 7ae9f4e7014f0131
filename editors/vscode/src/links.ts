// Which lines of the panes go together: the source, the IR and the SPIR-V.
import * as vscode from "vscode";
import type * as protocol from "./protocol";

/** The first line of the SPIR-V's view is its title. */
export const FIRST_ROW = 2;

/** The addresses of the user's file, and of the views of its IR and its SPIR-V. */
export interface Panes {
  file: vscode.Uri;
  ir: vscode.Uri;
  spirv: vscode.Uri;
}

/** Lines that count from 1, by the address of their pane. */
export type Lines = Map<string, number[]>;

export interface Link {
  lines: Lines;
  /** The line is only the first to need the instruction, as with a type. */
  isDeclaration: boolean;
}

export function linksOf(diff: protocol.Diff, panes: Panes): Link[] {
  const links = diff.spirv.map((row, index) => {
    const places: [vscode.Uri, (number | null | undefined)[]][] = [
      [panes.spirv, [index + FIRST_ROW]],
      [panes.file, [row.line, ...(row.checks ?? [])]],
      [panes.ir, [row.ir_line]],
    ];
    if (row.source) places.push([vscode.Uri.file(row.source.file), [row.source.line]]);
    return link(places, row.origin === "module");
  });
  for (const [index, { line }] of (diff.ir ?? []).entries()) {
    const places: [vscode.Uri, (number | null)[]][] = [
      [panes.ir, [index + 1]],
      [panes.file, [line]],
    ];
    links.push(link(places, false));
  }
  return links;
}

function link(places: [vscode.Uri, (number | null | undefined)[]][], isDeclaration: boolean): Link {
  const known = places.map(
    ([pane, lines]) => [pane.toString(), lines.filter((line) => typeof line === "number")] as const,
  );
  return { lines: new Map(known), isDeclaration };
}

/** What goes with a line in the other panes: its own code, or else what it is the first to need. */
export function counterparts(links: Link[], pane: string, line: number): Lines {
  const all = links.filter((each) => each.lines.get(pane)?.includes(line));
  const own = all.filter((each) => !each.isDeclaration);
  const found: Lines = new Map();
  for (const { lines } of own.length > 0 ? own : all) {
    for (const [other, its] of lines) {
      if (other !== pane && its.length > 0) found.set(other, [...new Set([...(found.get(other) ?? []), ...its])]);
    }
  }
  return found;
}
