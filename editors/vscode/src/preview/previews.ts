// Opens the preview. There is one in a window, and it follows the active editor, as that of Markdown does.
import * as vscode from "vscode";

import { activeUri } from "../opening";
import { MODELS, type Server } from "../server";
import { fileOf, formatNamedBy, openDocument, viewOf } from "../uris";
import { Panel } from "./panel";
import { isPlacements } from "./subject";

const VIEW_TYPE = "mdl.preview";

function canShow(document: vscode.TextDocument): boolean {
  return (
    vscode.languages.match(MODELS, document) > 0 ||
    (isPlacements(document.uri) && fileOf(document.uri).scheme === "file")
  );
}

export class Previews {
  private panel: Panel | undefined;
  private readonly page: vscode.Uri;

  constructor(
    private readonly server: Server,
    context: vscode.ExtensionContext,
  ) {
    this.page = vscode.Uri.joinPath(context.extensionUri, "dist", "preview");
    context.subscriptions.push(
      vscode.window.onDidChangeActiveTextEditor((editor) => {
        if (editor && canShow(editor.document)) this.panel?.show(editor.document.uri);
      }),
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (tab, state: { document: string } | undefined) => {
          if (state && !this.panel) this.adopt(tab, vscode.Uri.parse(state.document));
          else tab.dispose();
          return Promise.resolve();
        },
      }),
    );
  }

  async open(chosen = activeUri()): Promise<void> {
    if (!chosen && this.panel?.tab.active) return;
    const format = chosen && formatNamedBy(chosen);
    const uri = format ? viewOf(chosen, format) : chosen;
    const document = uri && (openDocument(uri) ?? (await vscode.workspace.openTextDocument(uri)));
    if (!document || !canShow(document)) {
      throw new Error("Open a model or a .doo file first.");
    }
    const beside = this.panel?.tab.viewColumn;
    let editor = vscode.window.visibleTextEditors.find((each) => each.document === document);
    editor ??= await vscode.window.showTextDocument(document, beside && vscode.ViewColumn.One);
    if (this.panel) {
      this.panel.show(document.uri);
      this.panel.tab.reveal(beside === editor.viewColumn ? vscode.ViewColumn.Beside : beside, true);
    } else {
      const where = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
      // Kept while hidden, for its camera and time. It then neither draws nor asks.
      this.adopt(
        vscode.window.createWebviewPanel(VIEW_TYPE, "", where, { retainContextWhenHidden: true }),
        document.uri,
      );
    }
  }

  private adopt(tab: vscode.WebviewPanel, uri: vscode.Uri): void {
    this.panel = new Panel(this.server, this.page, tab, uri);
    tab.onDidDispose(() => (this.panel = undefined));
  }
}
