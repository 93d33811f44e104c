// The files in packed maps, which only the server can unpack. They are never written.
import * as vscode from "vscode";

import { forVsCode } from "./messages";
import type { Server } from "./server";
import { fileOf, packedMapHolding } from "./uris";
import { watchFile } from "./watching";

export interface Entry {
  name: string;
  isFolder: boolean;
}

/** Only a file has a size. */
export interface Contents {
  size?: number;
  entries: Entry[];
  notices: string[];
}

function onDisk(uri: vscode.Uri): vscode.Uri {
  return packedMapHolding(fileOf(uri)) ?? fileOf(uri);
}

function refuseToWrite(): never {
  throw vscode.FileSystemError.NoPermissions("A packed map is only read. In the World Editor, save it as a folder.");
}

export class PackedFileSystem implements vscode.FileSystemProvider {
  private readonly changes = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.changes.event;
  readonly writeFile = refuseToWrite;
  readonly createDirectory = refuseToWrite;
  readonly delete = refuseToWrite;
  readonly rename = refuseToWrite;

  constructor(private readonly server: Server) {}

  async contents(uri: vscode.Uri): Promise<Contents> {
    const contents = await this.ask<Contents | null>("mdl.browseMap", uri);
    if (!contents) {
      throw vscode.FileSystemError.FileNotFound(uri);
    }
    return contents;
  }

  async stat(uri: vscode.Uri): Promise<vscode.FileStat> {
    const { ctime, mtime } = await vscode.workspace.fs.stat(onDisk(uri));
    const { size } = await this.contents(uri);
    const type = size === undefined ? vscode.FileType.Directory : vscode.FileType.File;
    return { type, ctime, mtime, size: size ?? 0, permissions: vscode.FilePermission.Readonly };
  }

  async readDirectory(uri: vscode.Uri): Promise<[string, vscode.FileType][]> {
    const { entries } = await this.contents(uri);
    return entries.map(({ name, isFolder }) => [name, isFolder ? vscode.FileType.Directory : vscode.FileType.File]);
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    return Buffer.from(await this.ask<string>("mdl.readMember", uri), "base64");
  }

  watch(uri: vscode.Uri): vscode.Disposable {
    return watchFile(fileOf(uri), (type) => {
      this.changes.fire([{ type, uri }]);
    });
  }

  private ask<Result>(command: string, uri: vscode.Uri): Promise<Result> {
    return this.server.execute<Result>(command, { uri: fileOf(uri).toString() }).catch((error: unknown) => {
      throw forVsCode(error);
    });
  }
}
