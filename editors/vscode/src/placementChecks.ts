// Shows the problems of a placement file's view. Its language is JSON, so the language client does not follow it.
import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient/node";

import { reasonOf } from "./messages";
import type { Server } from "./server";
import { DOO, fileOf, formatOf } from "./uris";

type Found = Pick<lsp.Diagnostic, "range" | "source" | "code"> & { message: string; severity: lsp.DiagnosticSeverity };

const SEVERITIES = {
  1: vscode.DiagnosticSeverity.Error,
  2: vscode.DiagnosticSeverity.Warning,
  3: vscode.DiagnosticSeverity.Information,
  4: vscode.DiagnosticSeverity.Hint,
};

function asDiagnostic({ range: { start, end }, message, severity, source, code }: Found): vscode.Diagnostic {
  const range = new vscode.Range(start.line, start.character, end.line, end.character);
  return Object.assign(new vscode.Diagnostic(range, message, SEVERITIES[severity]), { source, code });
}

const running = new Map<vscode.TextDocument, Promise<void>>();

/** Settles when no check of the document is under way. */
export async function checked(document: vscode.TextDocument): Promise<void> {
  await running.get(document);
}

export class PlacementChecks {
  private readonly shown = vscode.languages.createDiagnosticCollection("mdl-ls placements");

  constructor(private readonly server: Server) {}

  documentChanged({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (contentChanges.length && vscode.workspace.getConfiguration("mdl-ls").get("checkOn") !== "save") {
      void this.check(document);
    }
  }

  /** Each request holds the whole text, so all that is typed during one waits for the next. */
  async check(document: vscode.TextDocument): Promise<void> {
    if (formatOf(document.uri) === DOO && !running.has(document)) {
      running.set(document, this.checkLatest(document));
      await checked(document);
    }
  }

  private async checkLatest(document: vscode.TextDocument): Promise<void> {
    try {
      let version, found;
      do {
        version = document.version;
        const request = { uri: fileOf(document.uri).toString(), text: document.getText() };
        found = await this.server.executeUnasked<Found[]>("mdl.checkDooJson", request);
      } while (version !== document.version);
      if (!document.isClosed) {
        this.shown.set(document.uri, found.map(asDiagnostic));
      }
    } catch (error) {
      this.forget(document);
      this.server.output.error(reasonOf(error));
    } finally {
      running.delete(document);
    }
  }

  forget(document: vscode.TextDocument): void {
    this.shown.delete(document.uri);
  }

  dispose(): void {
    this.shown.dispose();
  }
}
