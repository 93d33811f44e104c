// A binary file is shown as text under a URI of its own: `mdl-view:/maps/war3map.doo.json`.
import { posix } from "node:path";
import * as vscode from "vscode";

export const VIEW_SCHEME = "mdl-view";

export interface BinaryFormat {
  suffix: string;
  magic: string;
  description: string;
  textSuffix: string;
  viewCommand: string;
  saveCommand: string;
}

export const DOO: BinaryFormat = {
  suffix: ".doo",
  magic: "W3do",
  description: "Warcraft III placements",
  textSuffix: ".json",
  viewCommand: "mdl.viewDooAsJson",
  saveCommand: "mdl.saveJsonAsDoo",
};

export const MDX: BinaryFormat = {
  suffix: ".mdx",
  magic: "MDLX",
  description: "Warcraft III binary model",
  textSuffix: ".mdl",
  viewCommand: "mdl.viewMdxAsMdl",
  saveCommand: "mdl.saveMdlAsMdx",
};

export const BINARY_FORMATS = [DOO, MDX];

export function suffixOf(uri: vscode.Uri): string {
  return posix.extname(uri.path).toLowerCase();
}

export function nameOf(uri: vscode.Uri): string {
  return posix.basename(uri.path);
}

export function withSuffix(uri: vscode.Uri, suffix: string): vscode.Uri {
  return uri.with({ path: uri.path.slice(0, uri.path.length - posix.extname(uri.path).length) + suffix });
}

export function viewOf(file: vscode.Uri, format: BinaryFormat): vscode.Uri {
  return file.with({ scheme: VIEW_SCHEME, path: file.path + format.textSuffix });
}

/** The file on disk behind a view. Any other URI is its own file. */
export function fileOf(uri: vscode.Uri): vscode.Uri {
  return uri.scheme === VIEW_SCHEME ? withSuffix(uri, "").with({ scheme: "file" }) : uri;
}

// The server knows an MDX view by its file, so that it finds the nearest mdl-ls.toml. The query marks the way back.
const VIEW_QUERY = "view";

export const uriConverters = {
  code2Protocol: (uri: vscode.Uri): string =>
    (uri.scheme === VIEW_SCHEME ? fileOf(uri).with({ query: VIEW_QUERY }) : uri).toString(),
  protocol2Code: (value: string): vscode.Uri => {
    const uri = vscode.Uri.parse(value);
    return uri.scheme === "file" && uri.query === VIEW_QUERY ? viewOf(uri.with({ query: "" }), MDX) : uri;
  },
};
