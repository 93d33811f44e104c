// After one failed save, VS Code never saves that document by itself again. A view fails whenever its text is
// unfinished, so this stands in for auto save until a save succeeds.
import * as vscode from "vscode";

import { keyOf } from "./uris";

interface Stopped {
  document: vscode.TextDocument;
  refusedVersion: number | undefined;
  timer?: NodeJS.Timeout;
}

function settingsOf(document: vscode.TextDocument): { mode: string; delay: number } {
  const files = vscode.workspace.getConfiguration("files", document);
  return { mode: files.get("autoSave", "off"), delay: files.get("autoSaveDelay", 1000) };
}

export class AutoSave {
  private readonly stopped = new Map<string, Stopped>();
  private readonly savingByItself = new Set<string>();

  willSave({ document, reason }: vscode.TextDocumentWillSaveEvent): void {
    if (reason !== vscode.TextDocumentSaveReason.Manual) {
      this.savingByItself.add(keyOf(document.uri));
    }
  }

  /** Ends a save or a document. Gives whether auto save was at work on it. */
  finish(view: vscode.Uri): boolean {
    clearTimeout(this.stopped.get(keyOf(view))?.timer);
    this.stopped.delete(keyOf(view));
    return this.savingByItself.delete(keyOf(view));
  }

  standIn(document: vscode.TextDocument, refusedVersion: number | undefined): void {
    this.stopped.set(keyOf(document.uri), { document, refusedVersion });
    this.documentChanged(document);
  }

  documentChanged(document: vscode.TextDocument): void {
    const stopped = this.stopped.get(keyOf(document.uri));
    if (stopped && settingsOf(document).mode === "afterDelay") {
      clearTimeout(stopped.timer);
      stopped.timer = setTimeout(() => void this.save(stopped), settingsOf(document).delay);
    }
  }

  focusChanged(): void {
    const modes = vscode.window.state.focused ? ["onFocusChange"] : ["onFocusChange", "onWindowChange"];
    for (const stopped of this.stopped.values()) {
      if (modes.includes(settingsOf(stopped.document).mode)) {
        void this.save(stopped);
      }
    }
  }

  private async save({ document, refusedVersion }: Stopped): Promise<void> {
    if (!document.isDirty || document.version === refusedVersion) {
      return;
    }
    this.savingByItself.add(keyOf(document.uri));
    // As in VS Code's own auto save, text is not formatted under the hands of someone who is typing.
    if (vscode.window.state.focused && vscode.window.activeTextEditor?.document === document) {
      await vscode.commands.executeCommand("workbench.action.files.saveWithoutFormatting");
    } else {
      await document.save();
    }
  }
}
