// A model with names in a legacy code page loses them for good if it is read as UTF-8 and saved.
import { isUtf8 } from "node:buffer";
import { readFileSync, writeFileSync } from "node:fs";
import * as vscode from "vscode";

import { withOriginalNames } from "./legacyBytes";
import { plain, reporting } from "./messages";
import { MODELS } from "./server";
import { nameOf } from "./uris";

type Document = vscode.TextDocument;

const UNREADABLE = "\uFFFD";
/** It has a character for every byte. */
const LATIN_1 = "iso88591";
const REOPEN = "Reopen with Encoding";
const ADVICE =
  `To read or type such names, choose "${REOPEN}" and pick the one that the file was written in, such as Cyrillic ` +
  "(Windows 1251) or Simplified Chinese (GBK).";

/** Not asynchronous, since a save waits only briefly for extensions. Empty if there is no such file. */
function bytesOnDisk({ uri }: Document): Buffer {
  try {
    return uri.scheme === "file" ? readFileSync(uri.fsPath) : Buffer.alloc(0);
  } catch {
    return Buffer.alloc(0);
  }
}

function isUtf16(bytes: Buffer): boolean {
  return ["fffe", "feff"].includes(bytes.subarray(0, 2).toString("hex"));
}

export function isInLegacyCodePage(document: Document): boolean {
  const bytes = bytesOnDisk(document);
  return !isUtf16(bytes) && !isUtf8(bytes);
}

function isModelFile(document: Document): boolean {
  return document.uri.scheme === "file" && vscode.languages.match(MODELS, document) > 0;
}

/** The file's bytes, if the document has lost some of them. */
function bytesIfMisread(document: Document): Buffer | undefined {
  if (!isModelFile(document) || !document.getText().includes(UNREADABLE)) {
    return undefined;
  }
  const bytes = bytesOnDisk(document);
  return isUtf16(bytes) || (isUtf8(bytes) && document.encoding.startsWith("utf8")) ? undefined : bytes;
}

async function canBeStored(text: string, encoding: string): Promise<boolean> {
  const bytes = await vscode.workspace.encode(text, { encoding });
  return (await vscode.workspace.decode(bytes, { encoding })) === text;
}

function diagnosticAt(document: Document, pattern: RegExp, message: string, severity: vscode.DiagnosticSeverity) {
  const found = pattern.exec(document.getText());
  if (!found) {
    return [];
  }
  const range = new vscode.Range(document.positionAt(found.index), document.positionAt(found.index + found[0].length));
  const diagnostic = new vscode.Diagnostic(range, `${message} ${ADVICE}`, severity);
  return [Object.assign(diagnostic, { source: "mdl-ls", code: "legacy-code-page" })];
}

function diagnostics(document: Document, isMisread: boolean): vscode.Diagnostic[] {
  const { Error, Information, Warning } = vscode.DiagnosticSeverity;
  if (isMisread) {
    return diagnosticAt(document, /\uFFFD+/, "This name is in another encoding. Save before you edit it.", Warning);
  }
  if (document.encoding !== LATIN_1) {
    return [];
  }
  return [
    ...diagnosticAt(document, /[\u0080-\u00FF]+/, "This is shown as ISO 8859-1, which keeps every byte.", Information),
    ...diagnosticAt(document, /[\u0100-\uFFFF]+/, "These letters cannot be saved in ISO 8859-1.", Error),
  ];
}

async function offerOtherEncodings({ uri }: Document, news: string): Promise<void> {
  if (await vscode.window.showWarningMessage(plain(`${news} ${ADVICE}`), REOPEN)) {
    await vscode.window.showTextDocument(uri);
    await vscode.commands.executeCommand("workbench.action.editor.changeEncoding");
  }
}

/**
 * Reopens a misread model in an encoding that loses nothing. Some are edited before that can be done, as by Replace in
 * Files. No extension can stop a save or change its encoding, so those get their bytes back straight after it.
 */
export class EncodingGuard {
  private readonly findings = vscode.languages.createDiagnosticCollection("mdl-ls encoding");
  private readonly beforeSave = new WeakMap<Document, Buffer | undefined>();
  private readonly reopening = new WeakSet<Document>();

  async examine(document: Document): Promise<void> {
    if (!isModelFile(document) || this.reopening.has(document)) {
      return;
    }
    // Out of sight, it may be about to get replacements at columns that were counted in this encoding.
    const isVisible = vscode.window.visibleTextEditors.some((editor) => editor.document === document);
    const bytes = bytesIfMisread(document);
    if (bytes && isVisible && !document.isDirty) {
      await this.reopen(document, isUtf8(bytes) ? "utf8" : LATIN_1);
    }
    const found = document.isClosed ? [] : diagnostics(document, bytesIfMisread(document) !== undefined);
    this.findings.set(document.uri, found.length > 0 ? found : undefined);
  }

  async changed(document: Document): Promise<void> {
    // Typing in an ordinary model should not cost a look through all of it.
    if (!document.isDirty || this.findings.has(document.uri) || document.encoding === LATIN_1) {
      await this.examine(document);
    }
  }

  willSave(document: Document): void {
    const isLegacy = isModelFile(document) && !document.encoding.startsWith("utf") && isInLegacyCodePage(document);
    this.beforeSave.set(document, isLegacy ? bytesOnDisk(document) : bytesIfMisread(document));
  }

  async saved(document: Document): Promise<void> {
    const original = this.beforeSave.get(document);
    this.beforeSave.delete(document);
    if (original?.length) {
      await reporting(() => this.mend(document, original));
    }
  }

  forget(document: Document): void {
    this.findings.delete(document.uri);
  }

  dispose(): void {
    this.findings.dispose();
  }

  private async mend(document: Document, original: Buffer): Promise<void> {
    const text = document.getText();
    if (!text.includes(UNREADABLE) && (await canBeStored(text, document.encoding))) {
      return;
    }
    const mended = withOriginalNames(text, original);
    // At once, since the window may be closing.
    writeFileSync(document.uri.fsPath, mended ?? original);
    await this.examine(document);
    if (!mended) {
      const copy = await vscode.workspace.openTextDocument({ content: text, language: document.languageId });
      await vscode.window.showTextDocument(copy, { preview: false });
      const refusal = `Not saved: names in ${nameOf(document.uri)} would be destroyed.`;
      void offerOtherEncodings(document, `${refusal} The file is as it was, and your text is in an untitled editor.`);
    }
  }

  private async reopen(document: Document, encoding: string): Promise<void> {
    this.reopening.add(document);
    // This fails if the user has just begun to type. The save is guarded then, and it is tried again after that.
    await vscode.workspace.openTextDocument(document.uri, { encoding }).then(undefined, () => undefined);
    this.reopening.delete(document);
    if (document.encoding === LATIN_1) {
      const news = `${nameOf(document.uri)} has names in another encoding. They look wrong, but saving keeps them.`;
      void offerOtherEncodings(document, news);
    }
  }
}
