// A cursor inside an edit loses its place in the text. Formatting changes only white space, so near a cursor its
// edits can be cut down to the gaps between tokens.
import * as vscode from "vscode";

/** In characters. It allows for a cursor that is still moving. */
const NEAR = 100;

/** The white space before each other character, and after the last. Line ends are apart from the indent. */
function* gaps(text: string): Generator<[start: number, indent: number, end: number]> {
  for (const { 0: gap, index } of text.matchAll(/(?<!\s)\s*/g)) {
    yield [index, index + gap.lastIndexOf("\n") + 1, index + gap.length];
  }
}

export function cursorsIn(document: vscode.TextDocument): vscode.Position[] {
  const editors = vscode.window.visibleTextEditors.filter((editor) => editor.document === document);
  return editors.flatMap(({ selection }) => [selection.anchor, selection.active]);
}

export function cutAround(
  document: vscode.TextDocument,
  edit: vscode.TextEdit,
  cursors: vscode.Position[],
): vscode.TextEdit[] {
  const base = document.offsetAt(edit.range.start);
  const length = document.offsetAt(edit.range.end) - base;
  const offsets = cursors.map((cursor) => document.offsetAt(cursor) - base);
  const isNear = (start: number, end: number) => offsets.some((offset) => start < offset + NEAR && end > offset - NEAR);
  if (!isNear(0, length)) {
    return [edit];
  }

  const [before, after] = [document.getText(edit.range), edit.newText];
  const pieces: vscode.TextEdit[] = [];
  let [oldStart, newStart] = [0, 0];
  const cutAt = (oldEnd: number, newEnd: number, isGap: boolean) => {
    const text = after.slice(newStart, newEnd);
    if (text !== before.slice(oldStart, oldEnd)) {
      const range = new vscode.Range(document.positionAt(base + oldStart), document.positionAt(base + oldEnd));
      // Inserted at the end, new white space pushes on a cursor that is there, and no other.
      const asGap = [vscode.TextEdit.delete(range), vscode.TextEdit.insert(range.end, text)];
      pieces.push(...(isGap ? asGap : [vscode.TextEdit.replace(range, text)]));
    }
    [oldStart, newStart] = [oldEnd, newEnd];
  };

  const newGaps = gaps(after);
  for (const [start, indent, end] of gaps(before)) {
    const [startAfter, indentAfter, endAfter] = newGaps.next().value as [number, number, number];
    if (isNear(start, end)) {
      cutAt(start, startAfter, false);
      cutAt(indent, indentAfter, true);
      cutAt(end, endAfter, true);
    }
  }
  cutAt(before.length, after.length, false);
  return pieces;
}
