// Reading a view converts its binary file to text, and writing it converts back. Any other name is passed on to the
// disk, since the dialog of Save As browses this file system.
import { createHash } from "node:crypto";
import * as vscode from "vscode";

import { forVsCode } from "./messages";
import type { Server } from "./server";
import { type BinaryFormat, fileOf, formatOf, keyOf, openDocument, readable } from "./uris";
import { watchFile } from "./watching";

export interface View {
  text: string;
  /** SHA-256 of the binary file. */
  hash: string;
}

export interface SaveOutcome {
  view: vscode.Uri;
  /** Of the document, when the save began. */
  version: number | undefined;
  /** Undefined if it was saved. */
  error?: unknown;
}

/** It makes VS Code read and write a view as UTF-8, whatever `files.encoding` says. */
const BYTE_ORDER_MARK = Buffer.from("\uFEFF");
const NEW_FILE: vscode.FileStat = { type: vscode.FileType.File, ctime: 0, mtime: 0, size: 0 };

const disk = vscode.workspace.fs;

function exists(file: vscode.Uri): Thenable<boolean> {
  return disk.stat(file).then(
    () => true,
    () => false,
  );
}

function withoutMark(content: Uint8Array): Uint8Array {
  const { length } = BYTE_ORDER_MARK;
  return BYTE_ORDER_MARK.equals(content.subarray(0, length)) ? content.subarray(length) : content;
}

export class ViewFileSystem implements vscode.FileSystemProvider {
  private readonly changes = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changes.event;
  private readonly saves = new vscode.EventEmitter<SaveOutcome>();
  readonly onDidTrySave = this.saves.event;

  /** Views that were read but may never reach their document, as for "Compare with Saved". */
  private readonly unconfirmed = new Map<string, View>();
  private readonly convertedAhead = new Map<string, View>();
  /** Save As first makes an empty file. That is no model, so the disk gets nothing until the text comes. */
  private readonly unwritten = new Set<string>();
  /** The new names of views whose files have moved. VS Code renames only to a name that is free. */
  private readonly awaited = new Set<string>();
  private readonly mayDropComments = new Set<string>();

  /** `baseHashes` holds the hash that each open view was made from. Like unsaved text, it outlives the window. */
  constructor(
    private readonly server: Server,
    private readonly baseHashes: vscode.Memento,
  ) {}

  async stat(uri: vscode.Uri): Promise<vscode.FileStat> {
    if (this.awaited.has(keyOf(uri))) {
      throw vscode.FileSystemError.FileNotFound(uri);
    }
    if (this.unwritten.has(keyOf(uri))) {
      return NEW_FILE;
    }
    const stat = await disk.stat(readable(fileOf(uri)));
    // With a changing size, VS Code would ask about some conflicts itself, and the user would be asked twice.
    return formatOf(uri) ? { ...stat, size: 0 } : stat;
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    const [format, key] = [formatOf(uri), keyOf(uri)];
    if (!format) {
      return disk.readFile(fileOf(uri));
    }
    if (this.unwritten.has(key)) {
      return BYTE_ORDER_MARK;
    }
    await this.stat(uri);
    const read =
      this.convertedAhead.get(key) ??
      (await this.convert(uri, format).catch((error: unknown) => {
        throw forVsCode(error);
      }));
    const document = openDocument(uri);
    if (document) {
      this.unconfirmed.set(key, read);
      this.documentChanged(document);
    } else {
      void this.baseHashes.update(uri.toString(), read.hash);
    }
    return Buffer.concat([BYTE_ORDER_MARK, Buffer.from(read.text)]);
  }

  /** VS Code's options always allow both making and replacing a file. It goes by `stat` to ask the user first. */
  async writeFile(uri: vscode.Uri, content: Uint8Array): Promise<void> {
    const [format, document] = [formatOf(uri), openDocument(uri)];
    if (!format) {
      // Some tools take a model with the mark for another kind of file.
      await disk.writeFile(fileOf(uri), withoutMark(content));
    } else if (!document && content.length <= BYTE_ORDER_MARK.length && !(await exists(fileOf(uri)))) {
      this.unwritten.add(keyOf(uri));
    } else {
      const outcome = { view: uri, version: document?.version };
      await this.save(uri, format, content).catch((error: unknown) => {
        this.saves.fire({ ...outcome, error });
        throw forVsCode(error);
      });
      this.saves.fire(outcome);
    }
  }

  watch(uri: vscode.Uri): vscode.Disposable {
    return watchFile(fileOf(uri), (type) => {
      this.changes.fire([{ type, uri }]);
    });
  }

  readDirectory(folder: vscode.Uri): Thenable<[string, vscode.FileType][]> {
    return disk.readDirectory(readable(fileOf(folder)));
  }

  createDirectory(folder: vscode.Uri): Thenable<void> {
    return disk.createDirectory(fileOf(folder));
  }

  delete(): never {
    throw useTheExplorer();
  }

  /** Only as the second half of `follow`. */
  async rename(from: vscode.Uri, to: vscode.Uri): Promise<void> {
    if (!this.awaited.delete(keyOf(to))) {
      throw useTheExplorer();
    }
    await this.baseHashes.update(to.toString(), this.baseHashes.get(from.toString()));
  }

  /** Moves a view, with its tabs and unsaved edits, to where its file has gone. */
  async follow(from: vscode.Uri, to: vscode.Uri): Promise<void> {
    const edit = new vscode.WorkspaceEdit();
    edit.renameFile(from, to);
    this.awaited.add(keyOf(to));
    await vscode.workspace.applyEdit(edit);
    this.awaited.delete(keyOf(to));
  }

  /** Converts a file, and then runs a job that may open its view at once. A refusal comes in the server's words. */
  async whenConverted(view: vscode.Uri, format: BinaryFormat, job: () => Promise<void>): Promise<void> {
    if (!openDocument(view)) {
      this.convertedAhead.set(keyOf(view), await this.convert(view, format));
    }
    await job().finally(() => this.convertedAhead.delete(keyOf(view)));
  }

  /** Gives a function that lets the view replace the file as it is now, unless the view has been saved or reverted. */
  async prepareOverwrite(view: vscode.Uri): Promise<() => Promise<void>> {
    const base = this.baseHashes.get(view.toString());
    const hash = createHash("sha256")
      .update(await disk.readFile(fileOf(view)))
      .digest("hex");
    return async () => {
      if (this.baseHashes.get(view.toString()) === base) {
        await this.baseHashes.update(view.toString(), hash);
      }
    };
  }

  /** Until the view is closed. */
  allowDroppingComments(view: vscode.Uri): void {
    if (this.baseHashes.get(view.toString()) !== undefined || this.unwritten.has(keyOf(view))) {
      this.mayDropComments.add(keyOf(view));
    }
  }

  /** Once a document shows what was last read, its edits are based on that. */
  documentChanged(document: vscode.TextDocument): void {
    const read = this.unconfirmed.get(keyOf(document.uri));
    if (read && !document.isDirty && document.getText() === read.text) {
      this.unconfirmed.delete(keyOf(document.uri));
      void this.baseHashes.update(document.uri.toString(), read.hash);
    }
  }

  documentClosed({ uri }: vscode.TextDocument): void {
    for (const state of [this.unconfirmed, this.unwritten, this.mayDropComments]) {
      state.delete(keyOf(uri));
    }
    void this.baseHashes.update(uri.toString(), undefined);
  }

  private convert(view: vscode.Uri, format: BinaryFormat): Promise<View> {
    return this.server.execute<View>(format.viewCommand, { uri: fileOf(view).toString() });
  }

  private async save(view: vscode.Uri, format: BinaryFormat, content: Uint8Array): Promise<void> {
    const { hash } = await this.server.execute<Pick<View, "hash">>(format.saveCommand, {
      uri: fileOf(view).toString(),
      text: new TextDecoder("utf-8", { fatal: true }).decode(content),
      // An unknown base matches no file, so the user is asked.
      baseHash: this.baseHashes.get(view.toString(), ""),
      create: true,
      refuseComments: !this.mayDropComments.has(keyOf(view)),
    });
    this.unconfirmed.delete(keyOf(view));
    this.unwritten.delete(keyOf(view));
    await this.baseHashes.update(view.toString(), hash);
  }
}

function useTheExplorer(): Error {
  return vscode.FileSystemError.NoPermissions("This is a view. Rename or delete the file itself, in the explorer.");
}
