// Shows packed maps as trees in the explorer. As a workspace folder, each would restart every extension.
import * as vscode from "vscode";

import { plain, reasonOf } from "./messages";
import { activeUri } from "./opening";
import type { Entry, PackedFileSystem } from "./packedFileSystem";
import { fileOf, isPackedName, keyOf, nameOf, PACKED_SCHEME, PACKED_SUFFIXES } from "./uris";
import { watchFile } from "./watching";

const VIEW = "mdl.packedMaps";

/** A line without a `uri` is a notice. */
interface Line extends Entry {
  uri?: vscode.Uri;
  parent?: Line;
}

export class MapBrowser implements vscode.TreeDataProvider<Line> {
  private readonly changes = new vscode.EventEmitter<Line | undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  /** Each open map, with its watcher. */
  private readonly maps = new Map<Line, vscode.Disposable>();
  private readonly view = vscode.window.createTreeView(VIEW, { treeDataProvider: this, showCollapseAll: true });

  constructor(private readonly files: PackedFileSystem) {}

  async choose(chosen?: vscode.Uri): Promise<void> {
    const active = activeUri();
    const filters = { "Packed maps": PACKED_SUFFIXES.map((suffix) => suffix.slice(1)) };
    let file = chosen ?? (active && isPackedName(active) ? active : undefined);
    file ??= (await vscode.window.showOpenDialog({ filters }))?.[0];
    if (file) {
      await this.show(file);
    }
  }

  async show(file: vscode.Uri): Promise<void> {
    const uri = file.with({ scheme: PACKED_SCHEME });
    await this.files.contents(uri); // A map that cannot be read gets a message, and no tree.
    const map = [...this.maps.keys()].find((each) => each.uri && keyOf(each.uri) === keyOf(uri)) ?? this.add(uri);
    await this.refresh();
    await this.view.reveal(map, { expand: true, select: false });
  }

  async close(map: Line): Promise<void> {
    this.maps.get(map)?.dispose();
    this.maps.delete(map);
    await this.refresh();
  }

  getParent(line: Line): Line | undefined {
    return line.parent;
  }

  async getChildren(parent?: Line): Promise<Line[]> {
    if (!parent?.uri) {
      return [...this.maps.keys()];
    }
    const folder = parent.uri;
    const { entries, notices } = await this.files
      .contents(folder)
      .catch((error: unknown) => ({ entries: [], notices: [reasonOf(error)] }));
    return [
      ...notices.map((notice) => ({ name: plain(notice), isFolder: false, parent })),
      ...entries.map((entry) => ({ ...entry, uri: vscode.Uri.joinPath(folder, entry.name), parent })),
    ];
  }

  getTreeItem({ name, isFolder, uri, parent }: Line): vscode.TreeItem {
    if (!uri) {
      return Object.assign(new vscode.TreeItem(name), { tooltip: name, iconPath: new vscode.ThemeIcon("info") });
    }
    const { Collapsed, None } = vscode.TreeItemCollapsibleState;
    const item = new vscode.TreeItem(uri, isFolder ? Collapsed : None);
    if (!parent) {
      item.contextValue = "map";
      item.iconPath = new vscode.ThemeIcon("archive");
    } else if (!isFolder) {
      item.command = { title: "Open", command: "vscode.open", arguments: [uri] };
    }
    return item;
  }

  dispose(): void {
    vscode.Disposable.from(this.view, ...this.maps.values()).dispose();
  }

  private add(uri: vscode.Uri): Line {
    const map = { name: nameOf(uri), isFolder: true, uri };
    const watcher = watchFile(fileOf(uri), () => {
      this.changes.fire(map);
    });
    this.maps.set(map, watcher);
    return map;
  }

  private async refresh(): Promise<void> {
    await vscode.commands.executeCommand("setContext", "mdl.hasPackedMaps", this.maps.size > 0);
    this.changes.fire(undefined);
  }
}
