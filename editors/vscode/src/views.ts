// Connects VS Code's events to the parts that make a view behave as a text file.
import * as vscode from "vscode";

import { AutoSave } from "./autoSave";
import { followDeletions, followRenames } from "./following";
import type { MapBrowser } from "./mapBrowser";
import { refusalCode, reporting } from "./messages";
import { BinaryTabs } from "./opening";
import { PlacementChecks } from "./placementChecks";
import { registerPlacementNames } from "./placementNames";
import { CHANGED_ON_DISK, explainRefusal } from "./refusedSaves";
import type { Server } from "./server";
import { openDocument, PATHS_HAVE_CASE, VIEW_SCHEME } from "./uris";
import type { ViewFileSystem } from "./viewFileSystem";

export function registerViews(server: Server, views: ViewFileSystem, maps: MapBrowser): vscode.Disposable {
  const { window, workspace } = vscode;
  const binaryTabs = new BinaryTabs(views, (map) => maps.show(map));
  const autoSave = new AutoSave();
  const placements = new PlacementChecks(server);

  const subscriptions = [
    placements,
    registerPlacementNames(server),
    workspace.registerFileSystemProvider(VIEW_SCHEME, views, { isCaseSensitive: PATHS_HAVE_CASE }),
    views.onDidTrySave(async ({ view, version, error }) => {
      const [document, wasAskedFor] = [openDocument(view), !autoSave.finish(view)];
      // Not before the save, which would have to wait for it.
      if (document) void placements.check(document);
      if (error === undefined) {
        return;
      }
      // No edit ends a conflict, so there auto save stops, as it does for a text file.
      if (document && refusalCode(error) !== CHANGED_ON_DISK) {
        autoSave.standIn(document, version);
      }
      await reporting(() => explainRefusal(views, view, error, wasAskedFor));
    }),
    workspace.onDidOpenTextDocument((document) => placements.check(document)),
    workspace.onDidChangeTextDocument((change) => {
      views.documentChanged(change.document);
      autoSave.documentChanged(change.document);
      placements.documentChanged(change);
    }),
    workspace.onWillSaveTextDocument((event) => {
      if (event.document.uri.scheme === VIEW_SCHEME) {
        autoSave.willSave(event);
      }
    }),
    workspace.onDidCloseTextDocument((document) => {
      // A change of language is reported as closing too.
      if (document.uri.scheme === VIEW_SCHEME && document.isClosed) {
        views.documentClosed(document);
        autoSave.finish(document.uri);
        placements.forget(document);
      }
    }),
    workspace.onDidRenameFiles((event) => reporting(() => followRenames(views, event))),
    workspace.onDidDeleteFiles((event) => reporting(() => followDeletions(event))),
    window.onDidChangeActiveTextEditor(() => {
      autoSave.focusChanged();
    }),
    window.onDidChangeWindowState(({ focused }) => {
      if (!focused) {
        autoSave.focusChanged();
      }
    }),
    window.tabGroups.onDidChangeTabs(() => {
      binaryTabs.replaceVisible();
    }),
  ];
  workspace.textDocuments.forEach((document) => void placements.check(document));
  binaryTabs.replaceVisible();
  return vscode.Disposable.from(...subscriptions);
}
