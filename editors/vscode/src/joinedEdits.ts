// VS Code keeps copies of a document's lines in arrays, and moves all later lines for each one that an edit inserts.
// Rewriting a large model piece by piece stalls every extension for many seconds. One edit to the end moves none.
import * as vscode from "vscode";

import { cursorsIn } from "./cursorEdits";
import { openDocument } from "./uris";

/** Inserted lines times the document's lines. This many take about half a second. */
const MOST_MOVES = 1e9;
const NEAR_LINES = 50;

function isSlow(document: vscode.TextDocument, edits: vscode.TextEdit[]): boolean {
  const insertedLines = edits.reduce((sum, { newText }) => sum + newText.split("\n").length - 1, 0);
  return insertedLines * document.lineCount > MOST_MOVES;
}

function joined(document: vscode.TextDocument, edits: vscode.TextEdit[]): vscode.TextEdit[] {
  const [first] = edits;
  if (!first) {
    return [];
  }
  let [text, end] = ["", first.range.start];
  for (const { range, newText } of edits) {
    text += document.getText(new vscode.Range(end, range.start)) + newText;
    end = range.end;
  }
  return [vscode.TextEdit.replace(new vscode.Range(first.range.start, end), text)];
}

/** The edits are in order. Those near a cursor stay as they are, so that it keeps its place. */
export function joinedIfSlow(document: vscode.TextDocument, edits: vscode.TextEdit[]): vscode.TextEdit[] {
  if (!isSlow(document, edits)) {
    return edits;
  }
  const cursors = cursorsIn(document);
  const result: vscode.TextEdit[] = [];
  let run: vscode.TextEdit[] = [];
  for (const edit of edits) {
    const [from, to] = [(run.at(-1)?.range.end ?? edit.range.start).line, edit.range.end.line];
    if (cursors.some(({ line }) => from - NEAR_LINES <= line && line <= to + NEAR_LINES)) {
      result.push(...joined(document, run), edit);
      run = [];
    } else {
      run.push(edit);
    }
  }
  return [...result, ...joined(document, run)];
}

/** For a code action, which changes the text of one model and nothing else. */
export function withSlowEditsJoined(edit: vscode.WorkspaceEdit): vscode.WorkspaceEdit {
  const result = new vscode.WorkspaceEdit();
  for (const [uri, edits] of edit.entries()) {
    const document = openDocument(uri);
    result.set(uri, document ? joinedIfSlow(document, edits) : edits);
  }
  return result;
}
