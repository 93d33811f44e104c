// Formats models. VS Code drops a formatter's answer if the cursor moves before it is applied, and may drop the save
// that asked for it too. So it gets an empty answer at once, and the edits are applied here when they come.
import * as vscode from "vscode";

import { cursorsIn, cutAround } from "./cursorEdits";
import { joinedIfSlow } from "./joinedEdits";
import { plain, reporting } from "./messages";
import type { Server } from "./server";
import { nameOf } from "./uris";

/** VS Code stops calling a listener that keeps holding up saves for 1.5 seconds. */
const LONGEST_WAIT_IN_SAVE_MS = 1000;

type Document = vscode.TextDocument;
type Token = vscode.CancellationToken;

function isOn(setting: "formatOnSave" | "formatOnPaste", document: Document): boolean {
  return vscode.workspace.getConfiguration("editor", document).get(setting, false);
}

/** Selections on one line each get that line's edit. */
function withoutOverlaps(edits: vscode.TextEdit[]): vscode.TextEdit[] {
  const kept: vscode.TextEdit[] = [];
  for (const edit of edits.toSorted((one, other) => one.range.start.compareTo(other.range.start))) {
    const last = kept.at(-1)?.range;
    if (!last || (edit.range.start.isAfterOrEqual(last.end) && !edit.range.isEqual(last))) {
      kept.push(edit);
    }
  }
  return kept;
}

/** False if the text has changed meanwhile. */
async function apply(document: Document, edits: vscode.TextEdit[]): Promise<boolean> {
  const editor = vscode.window.visibleTextEditors.find((each) => each.document === document);
  if (!editor) {
    const change = new vscode.WorkspaceEdit();
    change.set(document.uri, edits);
    return vscode.workspace.applyEdit(change);
  }
  // Not a workspace edit: VS Code would cut that into thousands, and then join them all into one.
  const cursors = cursorsIn(document);
  const pieces = edits.flatMap((edit) => cutAround(document, edit, cursors));
  return editor.edit((builder) => {
    for (const { range, newText } of pieces) {
      // `replace` would select the new text for a cursor at its end.
      if (range.isEmpty) {
        builder.insert(range.start, newText);
      } else {
        builder.replace(range, newText);
      }
    }
  });
}

async function offerToSave(document: Document): Promise<void> {
  const message = `${nameOf(document.uri)} is not saved. VS Code drops a save if the cursor moves just as it begins.`;
  if (await vscode.window.showWarningMessage(plain(message), "Save")) {
    await document.save();
  }
}

export class Formatter implements vscode.DocumentFormattingEditProvider, vscode.DocumentRangeFormattingEditProvider {
  private readonly latestRequest = new WeakMap<Document, object>();
  private readonly working = new WeakMap<Document, Promise<void>>();
  private readonly savedVersion = new WeakMap<Document, number>();

  constructor(private readonly server: Server) {}

  provideDocumentFormattingEdits(document: Document, _: unknown, token: Token): [] {
    return this.begin(document, token);
  }

  provideDocumentRangeFormattingEdits(document: Document, range: vscode.Range, _: unknown, token: Token): [] {
    return this.begin(document, token, [range]);
  }

  provideDocumentRangesFormattingEdits(document: Document, ranges: vscode.Range[], _: unknown, token: Token): [] {
    return this.begin(document, token, ranges);
  }

  /** A short wait spares most saves a second write. */
  willSave(event: vscode.TextDocumentWillSaveEvent): void {
    this.saved(event.document);
    const patience = new Promise((resolve) => setTimeout(resolve, LONGEST_WAIT_IN_SAVE_MS));
    event.waitUntil(Promise.race([this.working.get(event.document), patience]));
  }

  saved(document: Document): void {
    this.savedVersion.set(document, document.version);
  }

  private begin(document: Document, token: Token, ranges?: vscode.Range[]): [] {
    const work = reporting(async () => {
      await this.format(document, ranges);
      // The cursor moved even before the empty answer. Nothing tells whether it was a save that asked.
      if (token.isCancellationRequested && isOn("formatOnSave", document) && document.isDirty) {
        void offerToSave(document);
      }
    });
    this.working.set(document, work);
    return [];
  }

  private async format(document: Document, ranges?: vscode.Range[]): Promise<void> {
    const [request, version] = [{}, document.version];
    this.latestRequest.set(document, request);
    const answers = await Promise.all((ranges ?? [undefined]).map((range) => this.server.format(document, range)));
    const edits = withoutOverlaps(answers.flat());
    if (edits.length === 0 || this.latestRequest.get(document) !== request) {
      return;
    }
    if (!document.isClosed && document.version === version && (await apply(document, joinedIfSlow(document, edits)))) {
      // VS Code ignores this while the first save is still waiting, and that one then writes the new text.
      if (isOn("formatOnSave", document) && this.savedVersion.get(document) === version) {
        await document.save();
      }
    } else if (!(ranges && isOn("formatOnPaste", document))) {
      const message = `Not formatted: ${nameOf(document.uri)} was edited or closed before the formatting was ready.`;
      void vscode.window.showWarningMessage(plain(message));
    }
  }
}
