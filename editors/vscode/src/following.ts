// Does to the tabs of views what VS Code does to those of text files, when a file is renamed or deleted in it.
import * as vscode from "vscode";

import { fileOf, formatOf, isWithin, keyOf, suffixOf, VIEW_SCHEME, viewOf } from "./uris";
import type { ViewFileSystem } from "./viewFileSystem";

/** The tabs that show this file, or any file in this folder. */
function viewTabsOf(place: vscode.Uri): { tab: vscode.Tab; view: vscode.Uri }[] {
  return vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .flatMap((tab) => (tab.input instanceof vscode.TabInputText ? [{ tab, view: tab.input.uri }] : []))
    .filter(({ view }) => view.scheme === VIEW_SCHEME && isWithin(fileOf(view), place));
}

export async function followRenames(views: ViewFileSystem, { files }: vscode.FileRenameEvent): Promise<void> {
  for (const { oldUri, newUri } of files) {
    const distinct = new Map(viewTabsOf(oldUri).map(({ view }) => [keyOf(view), view]));
    for (const view of distinct.values()) {
      const format = formatOf(view);
      const file = newUri.with({ path: newUri.path + fileOf(view).path.slice(oldUri.path.length) });
      // Under another suffix it has no view. Where only the case has changed, the old name may still lead to it.
      if (format?.suffix === suffixOf(file) && keyOf(file) !== keyOf(fileOf(view))) {
        await views.follow(view, viewOf(file, format));
      }
    }
  }
}

/** A view with edits stays, and saving it makes its file again. */
export async function followDeletions({ files }: vscode.FileDeleteEvent): Promise<void> {
  const tabs = files.flatMap(viewTabsOf).map(({ tab }) => tab);
  await vscode.window.tabGroups.close(
    tabs.filter(({ isDirty }) => !isDirty),
    true,
  );
}
