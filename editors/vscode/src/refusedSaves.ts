// Says why a view was not saved, and offers the ways out. Never in a dialog: with auto save the user is still typing,
// and a space would press its button. The questions are errors, since any milder notification hides by itself.
import * as vscode from "vscode";

import { plain, reasonOf, refusalCode, Reported } from "./messages";
import { fileOf, nameOf } from "./uris";
import type { ViewFileSystem } from "./viewFileSystem";

export const CHANGED_ON_DISK = "changed-on-disk";
const HAS_COMMENTS = "has-comments";

async function askAboutConflict(views: ViewFileSystem, view: vscode.Uri): Promise<void> {
  const allowOverwrite = await views.prepareOverwrite(view);
  const message = `${nameOf(fileOf(view))} has changed on disk since it was opened, so your edits are not saved.`;
  const choice = await vscode.window.showErrorMessage(plain(message), "Compare", "Overwrite");
  if (choice === "Compare") {
    await vscode.commands.executeCommand("workbench.files.action.compareWithSaved", view);
  } else if (choice === "Overwrite") {
    await allowOverwrite();
    await vscode.workspace.save(view);
  }
}

async function askAboutComments(views: ViewFileSystem, view: vscode.Uri, error: unknown): Promise<void> {
  const message = `${reasonOf(error)}. To keep comments, save the model as an .mdl file.`;
  const choice = await vscode.window.showErrorMessage(message, "Save Without Comments", "Export as MDL");
  if (choice === "Export as MDL") {
    await vscode.commands.executeCommand("mdl.exportAsMdl", view);
  } else if (choice) {
    views.allowDroppingComments(view);
    await vscode.workspace.save(view);
  }
}

export async function explainRefusal(views: ViewFileSystem, view: vscode.Uri, error: unknown, wasAskedFor: boolean) {
  if (refusalCode(error) === CHANGED_ON_DISK) {
    await askAboutConflict(views, view);
  } else if (refusalCode(error) === HAS_COMMENTS) {
    await askAboutComments(views, view, error);
  } else if (wasAskedFor && !(error instanceof Reported)) {
    // VS Code's own message has the reason last, after the whole path. But only that one goes once a save succeeds,
    // so it is left to stand alone when auto save catches a value half typed.
    void vscode.window.showErrorMessage(reasonOf(error));
  }
}
