// Tells the server which lines are on screen. It fades the dead keys there: VS Code draws only 500 findings in a file.
import * as vscode from "vscode";

import { MODELS, type Server } from "./server";

export function followScrolling(server: Server): vscode.Disposable {
  const tell = ({ document }: vscode.TextEditor) => {
    if (vscode.languages.match(MODELS, document)) {
      const lines = vscode.window.visibleTextEditors
        .filter((editor) => editor.document === document)
        .flatMap((editor) => editor.visibleRanges.map(({ start, end }) => [start.line, end.line]));
      // A server that has failed has been reported already.
      server.setVisibleLines(document, lines).catch(() => undefined);
    }
  };
  const tellAll = () => {
    vscode.window.visibleTextEditors.forEach(tell);
  };
  return vscode.Disposable.from(
    server.onDidStart(tellAll),
    vscode.window.onDidChangeVisibleTextEditors(tellAll),
    vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => {
      tell(textEditor);
    }),
  );
}
