// VS Code cuts each formatting edit into the smallest changes. For a large model with every line out of place, that
// makes 100,000 changes, which stall every extension. It leaves an edit alone above this size.
import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

const MOST_CHARACTERS_CUT_UP = 100_000;

/** The edits come in order. */
function joinedIfLarge(document: vscode.TextDocument, edits?: vscode.TextEdit[] | null): vscode.TextEdit[] | undefined {
  const [first, last] = [edits?.at(0), edits?.at(-1)];
  if (!edits || !first || !last || edits.reduce((sum, edit) => sum + edit.newText.length, 0) < MOST_CHARACTERS_CUT_UP) {
    return edits ?? undefined;
  }
  const parts = edits.map(({ range, newText }, index) => {
    const gap = new vscode.Range(edits[index - 1]?.range.end ?? range.start, range.start);
    return document.getText(gap) + newText;
  });
  return [vscode.TextEdit.replace(first.range.union(last.range), parts.join(""))];
}

export const formatting: Middleware = {
  provideDocumentFormattingEdits: async (document, options, token, next) =>
    joinedIfLarge(document, await next(document, options, token)),
  provideDocumentRangeFormattingEdits: async (document, range, options, token, next) =>
    joinedIfLarge(document, await next(document, range, options, token)),
};
