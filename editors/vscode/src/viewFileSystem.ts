// Reading a view converts its binary file to text, and writing it converts back.
import * as vscode from "vscode";

import { reasonOf } from "./messages";
import { isRefusal, type Server } from "./server";
import { BINARY_FORMATS, type BinaryFormat, fileOf, nameOf, suffixOf } from "./uris";

export interface View {
  text: string;
  /** Of the binary file. */
  hash: string;
}

function formatOf(view: vscode.Uri): BinaryFormat {
  const format = BINARY_FORMATS.find(({ textSuffix }) => textSuffix === suffixOf(view));
  if (!format) {
    throw vscode.FileSystemError.FileNotFound(view);
  }
  return format;
}

function openDocument(uri: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
}

async function mayOverwrite(file: vscode.Uri): Promise<boolean> {
  const message = `${nameOf(file)} has changed on disk since it was opened. Overwrite it?`;
  const detail = "Another program's changes would be lost. To see them and drop your own, use File, Revert File.";
  return (await vscode.window.showWarningMessage(message, { modal: true, detail }, "Overwrite")) !== undefined;
}

export class ViewFileSystem implements vscode.FileSystemProvider {
  private readonly changes = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changes.event;
  /** Views that were read but may never reach their document, as for "Compare with Saved". */
  private readonly unconfirmed = new Map<string, View>();

  /** `baseHashes` holds the hash that each open view was made from. Like unsaved text, it outlives the window. */
  constructor(
    private readonly server: Server,
    private readonly baseHashes: vscode.Memento,
  ) {}

  async stat(view: vscode.Uri): Promise<vscode.FileStat> {
    formatOf(view);
    // With a changing size, VS Code would ask about some conflicts itself, and the user would be asked twice.
    return { ...(await vscode.workspace.fs.stat(fileOf(view))), size: 0 };
  }

  async readFile(view: vscode.Uri): Promise<Uint8Array> {
    await this.stat(view);
    const read = await this.convert<View>(formatOf(view).viewCommand, view);
    const document = openDocument(view);
    if (document) {
      this.unconfirmed.set(view.toString(), read);
      this.documentChanged(document);
    } else {
      void this.baseHashes.update(view.toString(), read.hash);
    }
    // The mark makes VS Code read and write UTF-8, whatever `files.encoding` says.
    return Buffer.from(`\uFEFF${read.text}`);
  }

  async writeFile(view: vscode.Uri, content: Uint8Array): Promise<void> {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(content);
    const save = (baseHash?: string) =>
      this.convert<Pick<View, "hash">>(formatOf(view).saveCommand, view, { text, baseHash });
    // An unknown base matches no file, so the user is asked.
    const { hash } = await save(this.baseHashes.get(view.toString(), "")).catch(async (error: unknown) => {
      if (reasonOf(error).includes("changed on disk") && (await mayOverwrite(fileOf(view)))) {
        return save();
      }
      throw error;
    });
    this.unconfirmed.delete(view.toString());
    await this.baseHashes.update(view.toString(), hash);
  }

  watch(view: vscode.Uri): vscode.Disposable {
    const file = fileOf(view);
    // The whole folder, since a name may hold characters that mean something in a pattern.
    const watcher = vscode.workspace.createFileSystemWatcher(
      new vscode.RelativePattern(vscode.Uri.joinPath(file, ".."), "*"),
    );
    const forward = (type: vscode.FileChangeType) => (changed: vscode.Uri) => {
      if (nameOf(changed) === nameOf(file)) {
        this.changes.fire([{ type, uri: view }]);
      }
    };
    watcher.onDidCreate(forward(vscode.FileChangeType.Created));
    watcher.onDidChange(forward(vscode.FileChangeType.Changed));
    watcher.onDidDelete(forward(vscode.FileChangeType.Deleted));
    return watcher;
  }

  /** Once a document shows what was last read, its edits are based on that. */
  documentChanged(document: vscode.TextDocument): void {
    const key = document.uri.toString();
    const read = this.unconfirmed.get(key);
    if (read && !document.isDirty && document.getText() === read.text) {
      this.unconfirmed.delete(key);
      void this.baseHashes.update(key, read.hash);
    }
  }

  documentClosed(document: vscode.TextDocument): void {
    // A change of language is reported as closing too.
    if (document.isClosed) {
      this.unconfirmed.delete(document.uri.toString());
      void this.baseHashes.update(document.uri.toString(), undefined);
    }
  }

  readDirectory = notForViews;
  createDirectory = notForViews;
  delete = notForViews;
  rename = notForViews;

  private async convert<Result>(command: string, view: vscode.Uri, more: object = {}): Promise<Result> {
    try {
      return await this.server.execute<Result>(command, { uri: fileOf(view).toString(), ...more });
    } catch (error) {
      throw isRefusal(error) ? new Error(reasonOf(error)) : error;
    }
  }
}

function notForViews(): never {
  throw vscode.FileSystemError.NoPermissions("This is a view of a binary file. Use the file itself.");
}
