// Shows binary files as text: on request, and in place of VS Code's "this file is binary".
import { open } from "node:fs/promises";
import * as vscode from "vscode";

import { reporting } from "./messages";
import type { Server } from "./server";
import { BINARY_FORMATS, type BinaryFormat, fileOf, suffixOf, viewOf } from "./uris";

/** The file of the active tab, which a binary file has even though it has no text editor. */
export function activeUri(): vscode.Uri | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  return input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom ? input.uri : undefined;
}

async function show(server: Server, file: vscode.Uri, format: BinaryFormat, options: vscode.TextDocumentShowOptions) {
  if (file.scheme !== "file") {
    throw new Error("Only a file on disk can be shown as text.");
  }
  try {
    await vscode.window.showTextDocument(await vscode.workspace.openTextDocument(viewOf(file, format)), options);
  } catch {
    // VS Code buries the server's reason under two layers of its own, so get it first-hand.
    await server.execute(format.viewCommand, { uri: file.toString() });
    // It converts, so it is only too large for extensions to see as a document.
    await vscode.commands.executeCommand("vscode.open", viewOf(file, format), options);
  }
}

export async function viewAsText(server: Server, format: BinaryFormat, chosen?: vscode.Uri): Promise<void> {
  const active = activeUri();
  let file = chosen ?? (active && suffixOf(fileOf(active)) === format.suffix ? fileOf(active) : undefined);
  file ??= (await vscode.window.showOpenDialog({ filters: { [format.description]: [format.suffix.slice(1)] } }))?.[0];
  if (file) {
    await show(server, file, format, { preview: false });
  }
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

function tabsOf(group: vscode.TabGroup, file: vscode.Uri): vscode.Tab[] {
  return group.tabs.filter(
    ({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === file.toString(),
  );
}

/**
 * A custom editor would be the usual way, but it is chosen by name alone. It would take over Markdown's `.mdx`, and
 * both sides of a diff.
 */
export class BinaryTabs {
  private readonly seen = new WeakSet<vscode.Tab>();
  private queue = Promise.resolve();

  constructor(private readonly server: Server) {}

  /** One at a time: a double click opens its file twice. */
  replaceVisible(): void {
    if (vscode.workspace.getConfiguration("mdl-ls").get("openBinaryAsText")) {
      for (const { activeTab } of vscode.window.tabGroups.all) {
        if (activeTab && !this.seen.has(activeTab)) {
          this.seen.add(activeTab);
          this.queue = this.queue.then(() => reporting(() => this.replace(activeTab)));
        }
      }
    }
  }

  private async replace({ input, group }: vscode.Tab): Promise<void> {
    if (!(input instanceof vscode.TabInputText) || input.uri.scheme !== "file") {
      return;
    }
    const file = input.uri;
    const format = BINARY_FORMATS.find(({ suffix }) => suffix === suffixOf(file));
    if (!format || !(await startsWith(file, format.magic).catch(() => false))) {
      return;
    }
    // Convert first: the user may have pinned, left or closed the tab by the time that is done.
    await vscode.workspace.openTextDocument(viewOf(file, format)).then(undefined, () => undefined);
    const { viewColumn } = group;
    const current = () =>
      vscode.window.tabGroups.all.filter((g) => g.viewColumn === viewColumn).flatMap((g) => tabsOf(g, file));
    const [tab] = current();
    if (tab?.isActive) {
      // A single click in the explorer gives a preview, and leaves the focus there.
      const preserveFocus = tab.isPreview || !tab.group.isActive;
      await show(this.server, file, format, { viewColumn, preview: tab.isPreview, preserveFocus });
      await vscode.window.tabGroups.close(
        current().filter(({ isDirty }) => !isDirty),
        preserveFocus,
      );
    } else if (tab) {
      this.seen.delete(tab);
    }
  }
}
