import * as vscode from "vscode";

import { keyOf, packedMapHolding } from "./uris";

/** A file in a packed map changes when that does. */
export function watchFile(uri: vscode.Uri, listener: (type: vscode.FileChangeType) => void): vscode.Disposable {
  const file = packedMapHolding(uri) ?? uri;
  // The whole folder, since a name may hold characters that mean something in a pattern.
  const watcher = vscode.workspace.createFileSystemWatcher(
    new vscode.RelativePattern(vscode.Uri.joinPath(file, ".."), "*"),
  );
  const forward = (type: vscode.FileChangeType) => (changed: vscode.Uri) => {
    if (keyOf(changed) === keyOf(file)) {
      listener(type);
    }
  };
  watcher.onDidCreate(forward(vscode.FileChangeType.Created));
  watcher.onDidChange(forward(vscode.FileChangeType.Changed));
  watcher.onDidDelete(forward(vscode.FileChangeType.Deleted));
  return watcher;
}
