// A binary file is shown as text under a URI of its own: `mdl-view:/maps/war3map.doo.json`.
// A file in a packed map has one too: `mdl-map:/maps/Arena.w3x/war3map.j`.
import { statSync } from "node:fs";
import { posix } from "node:path";
import * as vscode from "vscode";

export const VIEW_SCHEME = "mdl-view";
export const PACKED_SCHEME = "mdl-map";
export const PACKED_SUFFIXES = [".w3x", ".w3m", ".w3n"];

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

const BINARY_FORMATS = [DOO, MDX];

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

export function formatNamedBy(file: vscode.Uri): BinaryFormat | undefined {
  return BINARY_FORMATS.find(({ suffix }) => suffix === suffixOf(file));
}

/** Whether it has the name that `viewOf` gives. Save As can give a view any other, such as `copy.mdx`. */
export function isUsualView(uri: vscode.Uri): boolean {
  return uri.scheme === VIEW_SCHEME && formatNamedBy(withSuffix(uri, ""))?.textSuffix === posix.extname(uri.path);
}

/** The file behind a view, as the server names it: a packed map is a folder. Any other URI is its own file. */
export function fileOf(uri: vscode.Uri): vscode.Uri {
  const isOurs = uri.scheme === VIEW_SCHEME || uri.scheme === PACKED_SCHEME;
  return isOurs ? (isUsualView(uri) ? withSuffix(uri, "") : uri).with({ scheme: "file" }) : uri;
}

export function isPackedName(uri: vscode.Uri): boolean {
  return PACKED_SUFFIXES.includes(suffixOf(uri));
}

/** The World Editor gives the same names to maps that are folders. */
export function packedMapHolding(file: vscode.Uri): vscode.Uri | undefined {
  const folders = file.scheme === "file" ? [...file.path.matchAll(/\.w3.\//gi)] : [];
  return folders
    .map((end) => file.with({ path: file.path.slice(0, end.index + end[0].length - 1) }))
    .find((each) => isPackedName(each) && statSync(each.fsPath, { throwIfNoEntry: false })?.isFile());
}

/** The URI under which VS Code can read a file that the server names. */
export function readable(file: vscode.Uri): vscode.Uri {
  return packedMapHolding(file) ? file.with({ scheme: PACKED_SCHEME }) : file;
}

/** The format of the file behind a view, if that is binary. */
export function formatOf(uri: vscode.Uri): BinaryFormat | undefined {
  return uri.scheme === VIEW_SCHEME ? formatNamedBy(fileOf(uri)) : undefined;
}

export const PATHS_HAVE_CASE = process.platform === "linux";

/** The same for all spellings of one URI. */
export function keyOf(uri: vscode.Uri): string {
  return (PATHS_HAVE_CASE ? uri : uri.with({ path: uri.path.toLowerCase() })).toString();
}

export function isWithin(file: vscode.Uri, fileOrFolder: vscode.Uri): boolean {
  return `${keyOf(file)}/`.startsWith(`${keyOf(fileOrFolder)}/`);
}

/** Unlike `openTextDocument`, this does not keep a document and its problems for minutes after its tab is closed. */
export function openDocument(uri: vscode.Uri): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => keyOf(document.uri) === keyOf(uri));
}

// The server knows an MDX view by its file, so that it finds the nearest mdl-ls.toml. The query marks the way back.
const VIEW_QUERY = "view";

export const uriConverters = {
  code2Protocol: (uri: vscode.Uri): string => {
    const file = uri.scheme === PACKED_SCHEME ? fileOf(uri) : uri;
    return (isUsualView(uri) ? fileOf(uri).with({ query: VIEW_QUERY }) : file).toString();
  },
  protocol2Code: (value: string): vscode.Uri => {
    const uri = vscode.Uri.parse(value);
    return uri.scheme === "file" && uri.query === VIEW_QUERY ? viewOf(uri.with({ query: "" }), MDX) : readable(uri);
  },
};
