// A model with names in a legacy code page loses them for good if it is read as UTF-8 and saved.
import { isUtf8 } from "node:buffer";
import * as vscode from "vscode";

import { plain } from "./messages";
import { MODELS } from "./server";
import { nameOf } from "./uris";

const UNREADABLE = "\uFFFD";
const REOPEN = "Reopen with Encoding";
const ADVICE =
  `Choose "${REOPEN}" and pick the one that it was written in, such as Cyrillic (Windows 1251) or Simplified ` +
  "Chinese (GBK). If you do not know, Western (ISO 8859-1) keeps every byte.";

export async function isInLegacyCodePage(document: vscode.TextDocument): Promise<boolean> {
  if (document.uri.scheme !== "file") {
    return false;
  }
  const bytes = await vscode.workspace.fs.readFile(document.uri).then(undefined, () => new Uint8Array());
  const isUtf16 = ["fffe", "feff"].includes(Buffer.from(bytes.subarray(0, 2)).toString("hex"));
  return !isUtf16 && !isUtf8(bytes);
}

/** Reports a misread model, and keeps it read-only until it is read in an encoding that loses nothing. */
export class EncodingGuard {
  private readonly misread = vscode.languages.createDiagnosticCollection("mdl-ls encoding");
  private readonly locked = new Set<string>();

  async examine(document: vscode.TextDocument): Promise<void> {
    if (document.isDirty || !vscode.languages.match(MODELS, document)) {
      return;
    }
    const { uri } = document;
    const isLegacy = document.getText().includes(UNREADABLE) && (await isInLegacyCodePage(document));
    // Looked for again, since it may have been reopened or closed meanwhile.
    const offset = isLegacy && !document.isClosed ? document.getText().indexOf(UNREADABLE) : -1;
    const isMisread = offset >= 0;
    const isNews = isMisread && !this.misread.has(uri);
    if (isMisread) {
      const range = new vscode.Range(document.positionAt(offset), document.positionAt(offset + 1));
      const message = `This text is in another encoding, and saving would destroy it. ${ADVICE}`;
      const diagnostic = new vscode.Diagnostic(range, message, vscode.DiagnosticSeverity.Warning);
      this.misread.set(uri, [Object.assign(diagnostic, { source: "mdl-ls", code: "legacy-code-page" })]);
    } else {
      this.misread.delete(uri);
    }
    await this.lockActiveEditor();
    if (isNews) {
      await this.offerToReopen(document);
    }
  }

  /** VS Code can lock and unlock only the active editor. */
  async lockActiveEditor(): Promise<void> {
    const uri = vscode.window.activeTextEditor?.document.uri;
    if (!uri || this.misread.has(uri) === this.locked.has(uri.toString())) {
      return;
    }
    if (this.locked.delete(uri.toString())) {
      await vscode.commands.executeCommand("workbench.action.files.resetActiveEditorReadonlyInSession");
    } else {
      this.locked.add(uri.toString());
      await vscode.commands.executeCommand("workbench.action.files.setActiveEditorReadonlyInSession");
    }
  }

  forget(document: vscode.TextDocument): void {
    this.misread.delete(document.uri);
  }

  dispose(): void {
    this.misread.dispose();
  }

  private async offerToReopen(document: vscode.TextDocument): Promise<void> {
    const problem = `${nameOf(document.uri)} has names in another encoding. Saving would destroy them, so it is read-only.`;
    if (await vscode.window.showWarningMessage(plain(`${problem} ${ADVICE}`), REOPEN)) {
      await vscode.window.showTextDocument(document);
      await vscode.commands.executeCommand("workbench.action.editor.changeEncoding");
    }
  }
}
