// Writes a model in the other format, with any edits that are not saved yet.
import * as vscode from "vscode";

import { isInLegacyCodePage } from "./encoding";
import { plain } from "./messages";
import { activeUri } from "./opening";
import type { Server } from "./server";
import {
  fileOf,
  formatOf,
  keyOf,
  MDX,
  nameOf,
  openDocument,
  packedMapHolding,
  suffixOf,
  viewOf,
  withSuffix,
} from "./uris";
import type { View } from "./viewFileSystem";

/** The dialog asks before it gives the name of a file that exists. */
async function askWhere(source: vscode.Uri, description: string, suffix: string): Promise<vscode.Uri | undefined> {
  const map = packedMapHolding(fileOf(source));
  const file = map ? vscode.Uri.joinPath(map, "..", nameOf(fileOf(source))) : fileOf(source);
  const target = await vscode.window.showSaveDialog({
    defaultUri: file.scheme === "file" ? withSuffix(file, suffix) : undefined,
    filters: { [description]: [suffix.slice(1)] },
    saveLabel: "Export",
  });
  if (target && suffixOf(target) !== suffix) {
    throw new Error(`Not exported: the name must end in ${suffix}`);
  }
  return target;
}

function announce(target: vscode.Uri): void {
  void vscode.window.showInformationMessage(plain(`Exported ${nameOf(target)}.`));
}

function required(source: vscode.Uri | undefined): vscode.Uri {
  if (!source) {
    throw new Error("Open a model first.");
  }
  return source;
}

export async function exportAsMdx(server: Server, chosen?: vscode.Uri): Promise<void> {
  const source = required(chosen ?? activeUri());
  const document = openDocument(source) ?? (await vscode.workspace.openTextDocument(source));
  if (isInLegacyCodePage(document)) {
    throw new Error(
      `Not exported: ${nameOf(document.uri)} is not UTF-8, so its names would change. Reopen it in the encoding ` +
        'that shows them properly and save it as UTF-8, or run "mdl-ls convert" on it in the terminal, which ' +
        "keeps them byte for byte.",
    );
  }
  const target = await askWhere(document.uri, MDX.description, MDX.suffix);
  if (target && keyOf(target) === keyOf(fileOf(source))) {
    // Written behind its back, the view would take its own text for a change on disk.
    await vscode.workspace.save(source);
  } else if (target) {
    const sourceName = nameOf(fileOf(source));
    await server.execute(MDX.saveCommand, { uri: target.toString(), text: document.getText(), sourceName });
    announce(target);
  }
}

export async function exportAsMdl(server: Server, chosen?: vscode.Uri): Promise<void> {
  const source = required(chosen ?? activeUri());
  const file = fileOf(source);
  // A view that is neither edited nor in sight may be behind its file.
  const view = openDocument(formatOf(source) ? source : viewOf(file, MDX));
  const isLatest = view && (view.isDirty || view === vscode.window.activeTextEditor?.document);
  const text = isLatest ? view.getText() : (await server.execute<View>(MDX.viewCommand, { uri: file.toString() })).text;
  const target = await askWhere(file, "Warcraft III text model", MDX.textSuffix);
  if (target) {
    await vscode.workspace.fs.writeFile(target, Buffer.from(text));
    announce(target);
  }
}
