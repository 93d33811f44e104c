// Shows binary files as text: on request, and in place of VS Code's "this file is binary".
import { open } from "node:fs/promises";
import * as vscode from "vscode";

import { reporting } from "./messages";
import { type BinaryFormat, fileOf, formatNamedBy, isUsualView, keyOf, suffixOf, VIEW_SCHEME, viewOf } from "./uris";
import type { ViewFileSystem } from "./viewFileSystem";

/** The file of the active tab, which a binary file has even though it has no text editor. */
export function activeUri(): vscode.Uri | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  return input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom ? input.uri : undefined;
}

/** Not `showTextDocument`, which keeps the document open for minutes after its tab, and fails on a large one. */
async function show(uri: vscode.Uri, options: vscode.TextDocumentShowOptions): Promise<void> {
  await vscode.commands.executeCommand("vscode.open", uri, options);
}

export async function viewAsText(views: ViewFileSystem, format: BinaryFormat, chosen?: vscode.Uri): Promise<void> {
  const active = activeUri();
  let file = chosen ?? (active && suffixOf(fileOf(active)) === format.suffix ? fileOf(active) : undefined);
  file ??= (await vscode.window.showOpenDialog({ filters: { [format.description]: [format.suffix.slice(1)] } }))?.[0];
  if (!file) {
    return;
  }
  if (file.scheme !== "file" || suffixOf(file) !== format.suffix) {
    throw new Error(`Only a ${format.suffix} file on disk can be shown in this way.`);
  }
  const view = viewOf(file, format);
  await views.whenConverted(view, format, () => show(view, { preview: false }));
}

async function startsWith(file: vscode.Uri, magic: string): Promise<boolean> {
  const handle = await open(file.fsPath);
  try {
    const { buffer } = await handle.read(Buffer.alloc(magic.length), 0, magic.length, 0);
    return buffer.toString("latin1") === magic;
  } finally {
    await handle.close();
  }
}

/** Shows `wanted` in place of a tab's document, unless the user has left, closed or edited that meanwhile. */
async function swap(shown: vscode.Uri, wanted: vscode.Uri, viewColumn: vscode.ViewColumn): Promise<boolean> {
  const current = () =>
    vscode.window.tabGroups.all
      .filter((group) => group.viewColumn === viewColumn)
      .flatMap((group) => group.tabs)
      .filter(({ input }) => input instanceof vscode.TabInputText && keyOf(input.uri) === keyOf(shown))
      .filter(({ isDirty }) => !isDirty);
  const [tab] = current();
  if (!tab?.isActive) {
    return false;
  }
  // A single click in the explorer gives a preview, and leaves the focus there.
  const preserveFocus = tab.isPreview || !tab.group.isActive;
  await show(wanted, { viewColumn, preview: tab.isPreview, preserveFocus });
  await vscode.window.tabGroups.close(current(), preserveFocus);
  return true;
}

/**
 * Shows a binary file as its view. After Save As in a view, it shows the new file as if that had been opened.
 *
 * A custom editor would be the usual way, but it is chosen by name alone. It would take over Markdown's `.mdx`, and
 * both sides of a diff.
 */
export class BinaryTabs {
  private readonly seen = new WeakSet<vscode.Tab>();
  private queue = Promise.resolve();

  constructor(private readonly views: ViewFileSystem) {}

  /** One at a time: a double click opens its file twice. */
  replaceVisible(): void {
    for (const { activeTab } of vscode.window.tabGroups.all) {
      if (activeTab && !activeTab.isDirty && !this.seen.has(activeTab)) {
        this.seen.add(activeTab);
        this.queue = this.queue.then(() => reporting(() => this.replace(activeTab)));
      }
    }
  }

  private async replace(tab: vscode.Tab): Promise<void> {
    if (!(tab.input instanceof vscode.TabInputText)) {
      return;
    }
    const shown = tab.input.uri;
    const isWanted = shown.scheme === "file" && vscode.workspace.getConfiguration("mdl-ls").get("openBinaryAsText");
    if (isUsualView(shown) || !(isWanted || shown.scheme === VIEW_SCHEME)) {
      return;
    }
    const swapFor = async (wanted: vscode.Uri) => {
      if (!(await swap(shown, wanted, tab.group.viewColumn))) {
        this.seen.delete(tab);
      }
    };
    const file = fileOf(shown);
    const format = formatNamedBy(file);
    if (format && (await startsWith(file, format.magic).catch(() => false))) {
      await this.views.whenConverted(viewOf(file, format), format, () => swapFor(viewOf(file, format)));
    } else if (shown.scheme === VIEW_SCHEME && !format) {
      await swapFor(file);
    }
  }
}
