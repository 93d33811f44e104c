// Shows the names of a map's own types in a placement file's view, on hover and as inlay hints.
import * as vscode from "vscode";

import { reasonOf } from "./messages";
import type { Server } from "./server";
import { DOO, fileOf, formatOf, VIEW_SCHEME } from "./uris";

interface Named {
  label: string;
  markdown: string;
}

/** By the key in the JSON, and then by id. */
type Names = Partial<Record<string, Partial<Record<string, Named>>>>;

const KEY_AND_ID = /"(\w+)"\s*:\s*"([^"]{4})"/g;

export function registerPlacementNames(server: Server): vscode.Disposable {
  /** The ids in the range that have a name, each with its quotes. */
  async function namedIn(document: vscode.TextDocument, range: vscode.Range) {
    if (formatOf(document.uri) !== DOO) {
      return [];
    }
    let names: Names;
    try {
      names = await server.executeUnasked<Names>("mdl.nameDooTypes", { uri: fileOf(document.uri).toString() });
    } catch (error) {
      server.output.error(reasonOf(error));
      return [];
    }
    const start = document.offsetAt(range.start);
    return [...document.getText(range).matchAll(KEY_AND_ID)].flatMap(({ 0: whole, 1: key = "", 2: id = "", index }) => {
      const named = Object.hasOwn(names, key) ? names[key]?.[id] : undefined;
      const end = document.positionAt(start + index + whole.length);
      return named ? [{ ...named, range: new vscode.Range(end.translate(0, -`"${id}"`.length), end) }] : [];
    });
  }

  const views = { scheme: VIEW_SCHEME, language: "json" };
  const changed = new vscode.EventEmitter<void>();
  return vscode.Disposable.from(
    changed,
    // Names are changed in the World Editor, which is another window.
    vscode.window.onDidChangeWindowState(() => {
      changed.fire();
    }),
    vscode.languages.registerInlayHintsProvider(views, {
      onDidChangeInlayHints: changed.event,
      async provideInlayHints(document, shown) {
        return (await namedIn(document, shown)).map(({ range, label }) =>
          Object.assign(new vscode.InlayHint(range.end, label, vscode.InlayHintKind.Type), { paddingLeft: true }),
        );
      },
    }),
    vscode.languages.registerHoverProvider(views, {
      async provideHover(document, position) {
        const found = (await namedIn(document, document.lineAt(position).range)).find(({ range }) =>
          range.contains(position),
        );
        return found && new vscode.Hover(new vscode.MarkdownString(found.markdown), found.range);
      },
    }),
  );
}
