// The document that the preview shows: tells the server of its cursor, and selects what is clicked.
import * as vscode from "vscode";

import type { Request } from "../../../preview/src/host/protocol";
import { reporting } from "../messages";
import { checked } from "../placementChecks";
import type { Server } from "../server";
import { keyOf, openDocument, uriConverters } from "../uris";

export function isPlacements(uri: vscode.Uri): boolean {
  return uri.path.toLowerCase().endsWith(".doo.json");
}

export class Subject {
  isHidden = false;
  isDisposed = false;
  private readonly serverUri: string;
  private readonly subscriptions: vscode.Disposable;
  private opened: Promise<unknown>;
  private untold = { cursor: false, text: false };
  private isTelling = false;

  constructor(
    private readonly server: Server,
    readonly uri: vscode.Uri,
    private readonly tab: vscode.WebviewPanel,
  ) {
    this.serverUri = uriConverters.code2Protocol(uri);
    const changed = (document: vscode.TextDocument, part: "cursor" | "text") => {
      // The server has a model's text already.
      if (this.is(document) && (part === "cursor" || isPlacements(uri))) {
        this.untold[part] = true;
        void this.tell();
      }
    };
    this.subscriptions = vscode.Disposable.from(
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        changed(textEditor.document, "cursor");
      }),
      vscode.workspace.onDidOpenTextDocument((document) => {
        changed(document, "text");
      }),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length) changed(document, "text");
      }),
      server.onDidClick(async (click) => {
        if (click.uri === this.serverUri) await reporting(() => this.select(click.range));
      }),
    );
    this.opened = this.open();
  }

  /** Again for each new server. */
  open(): Promise<unknown> {
    this.opened = (async () => {
      const document = await vscode.workspace.openTextDocument(this.uri);
      const text = isPlacements(this.uri) ? document.getText() : undefined;
      if (!this.isDisposed) await this.execute("mdl.openPreview", { text, position: this.cursor() });
    })();
    this.opened.catch(() => undefined); // `ask` gives the reason.
    return this.opened;
  }

  async ask(request: Request): Promise<string> {
    await this.opened;
    return this.server.executeForText("mdl.askPreview", { uri: this.serverUri, request }).catch(() => {
      throw new Error(`Waiting for mdl-ls. If this stays, run "MDL: Restart Server".`);
    });
  }

  setHidden(isHidden: boolean): void {
    this.isHidden = isHidden;
    void this.tell();
  }

  dispose(): void {
    this.isDisposed = true;
    this.subscriptions.dispose();
    this.execute("mdl.closePreview", {}).catch(() => undefined);
  }

  private is(document: vscode.TextDocument): boolean {
    return keyOf(document.uri) === keyOf(this.uri);
  }

  private editor(): vscode.TextEditor | undefined {
    const { activeTextEditor, visibleTextEditors } = vscode.window;
    return [activeTextEditor, ...visibleTextEditors].find((editor) => editor && this.is(editor.document));
  }

  private cursor(): { line: number; character: number } | undefined {
    const active = this.editor()?.selection.active;
    return active && { line: active.line, character: active.character };
  }

  private execute(command: string, argument: object): Promise<unknown> {
    return this.server.executeUnasked(command, { uri: this.serverUri, ...argument });
  }

  /** All that happens during one request waits for the next. */
  private async tell(): Promise<void> {
    if (this.isTelling) return;
    this.isTelling = true;
    try {
      await this.opened;
      while (!this.isHidden && (this.untold.cursor || this.untold.text)) {
        const document = openDocument(this.uri);
        if (document) await checked(document); // The text is long, and its diagnostics go first.
        const text = this.untold.text ? document?.getText() : undefined;
        this.untold = { cursor: false, text: false };
        await this.execute("mdl.updatePreview", { text, position: this.cursor() });
      }
    } catch {
      // The server has gone, and the next is told everything.
    } finally {
      this.isTelling = false;
    }
  }

  /** With the cursor at the start, where the code actions are, and never over the preview itself. */
  private async select(range: vscode.Range): Promise<void> {
    const other = vscode.window.tabGroups.all.find((group) => group.viewColumn !== this.tab.viewColumn);
    const viewColumn = this.editor()?.viewColumn ?? other?.viewColumn ?? vscode.ViewColumn.Beside;
    const editor = await vscode.window.showTextDocument(this.uri, { viewColumn });
    editor.selection = new vscode.Selection(range.end, range.start);
    editor.revealRange(range.with({ end: range.start }), vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }
}
