// Shows binary files as text, pictures and trees: on request, and in place of VS Code's "this file is binary".
import { open } from "node:fs/promises";
import * as vscode from "vscode";

import { reporting } from "./messages";
import { PICTURE_EDITOR } from "./pictures";
import {
  type BinaryFormat,
  fileOf,
  formatNamedBy,
  isPackedName,
  isUsualView,
  keyOf,
  PACKED_SCHEME,
  packedMapHolding,
  readable,
  suffixOf,
  VIEW_SCHEME,
  viewOf,
} from "./uris";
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

const MAGIC_BYTES = 4;

/** As text. Empty if the file cannot be read. */
async function magicOf(file: vscode.Uri): Promise<string> {
  try {
    if (packedMapHolding(file)) {
      return Buffer.from(await vscode.workspace.fs.readFile(readable(file))).toString("latin1", 0, MAGIC_BYTES);
    }
    const handle = await open(file.fsPath);
    const { buffer } = await handle.read(Buffer.alloc(MAGIC_BYTES), 0, MAGIC_BYTES, 0).finally(() => handle.close());
    return buffer.toString("latin1");
  } catch {
    return "";
  }
}

/** Source code is called `.blp` and `.dds` too. A TGA has no magic. */
async function isTexture(file: vscode.Uri): Promise<boolean> {
  const suffix = suffixOf(file);
  return suffix === ".tga" || ([".blp", ".dds"].includes(suffix) && /^(BLP\d|DDS )/.test(await magicOf(file)));
}

type Show = (options: vscode.TextDocumentShowOptions) => Thenable<unknown>;

/** Shows something in place of a tab's document, unless the user has left, closed or edited that meanwhile. */
async function swap(shown: vscode.Uri, showWanted: Show, viewColumn: vscode.ViewColumn): Promise<boolean> {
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
  await showWanted({ viewColumn, preview: tab.isPreview, preserveFocus });
  await vscode.window.tabGroups.close(current(), preserveFocus);
  return true;
}

/**
 * Shows a binary file as its view. After Save As in a view, it shows the new file as if that had been opened.
 *
 * A custom editor would be the usual way, but it is chosen by name alone. It would take over Markdown's `.mdx`, and
 * both sides of a diff. That for textures is never the default, so a tab of text shows that no other extension has one.
 */
export class BinaryTabs {
  private readonly seen = new WeakSet<vscode.Tab>();
  private queue = Promise.resolve();

  constructor(
    private readonly views: ViewFileSystem,
    private readonly browse: (map: vscode.Uri) => Promise<void>,
  ) {}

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
    if (isUsualView(shown) || !["file", PACKED_SCHEME, VIEW_SCHEME].includes(shown.scheme)) {
      return;
    }
    const swapFor = async (showWanted: Show) => {
      if (!(await swap(shown, showWanted, tab.group.viewColumn))) {
        this.seen.delete(tab);
      }
    };
    const file = fileOf(shown);
    const format = formatNamedBy(file);
    if (format) {
      const isWanted =
        shown.scheme === VIEW_SCHEME || vscode.workspace.getConfiguration("mdl-ls").get("openBinaryAsText");
      if (isWanted && (await magicOf(file)) === format.magic) {
        const view = viewOf(file, format);
        await this.views.whenConverted(view, format, () => swapFor((options) => show(view, options)));
      }
    } else if (shown.scheme === VIEW_SCHEME) {
      await swapFor((options) => show(file, options));
    } else if (isPackedName(file)) {
      await swapFor(() => this.browse(file));
    } else if (await isTexture(file)) {
      await swapFor((options) => vscode.commands.executeCommand("vscode.openWith", shown, PICTURE_EDITOR, options));
    }
  }
}
