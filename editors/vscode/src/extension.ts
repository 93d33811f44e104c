// Connects VS Code's events and commands to the parts of the extension.
import * as vscode from "vscode";

import { editModel, type EditRequest, promptEdit } from "./editing";
import { EncodingGuard } from "./encoding";
import { exportAsMdl, exportAsMdx } from "./exporting";
import { Formatter } from "./formatting";
import { MapBrowser } from "./mapBrowser";
import { reporting } from "./messages";
import { viewAsText } from "./opening";
import { PackedFileSystem } from "./packedFileSystem";
import { PICTURE_EDITOR, PictureEditor } from "./pictures";
import { Previews } from "./preview/previews";
import { offerInTerminals } from "./program";
import { followScrolling } from "./scrolling";
import { MODELS, PROMPT_EDIT, Server } from "./server";
import { DOO, MDX, PACKED_SCHEME } from "./uris";
import { ViewFileSystem } from "./viewFileSystem";
import { registerViews } from "./views";

let activeServer: Server | undefined;

function commands(server: Server, views: ViewFileSystem, maps: MapBrowser, previews: Previews): vscode.Disposable[] {
  const handlers: Record<string, (argument: never) => Promise<void>> = {
    "mdl.viewAsJson": (file?: vscode.Uri) => viewAsText(views, DOO, file),
    "mdl.viewAsMdl": (file?: vscode.Uri) => viewAsText(views, MDX, file),
    "mdl.exportAsMdx": (file?: vscode.Uri) => exportAsMdx(server, file),
    "mdl.exportAsMdl": (file?: vscode.Uri) => exportAsMdl(server, file),
    "mdl.browsePackedMap": (file?: vscode.Uri) => maps.choose(file),
    "mdl.closePackedMap": maps.close.bind(maps),
    "mdl.showPreview": (file?: vscode.Uri) => previews.open(file),
    "mdl.restartServer": () => server.restart(),
    "mdl.editModel": () => editModel(server),
    [PROMPT_EDIT]: (request: EditRequest) => promptEdit(server, request),
  };
  return [
    ...Object.entries(handlers).map(([name, handler]) =>
      vscode.commands.registerCommand(name, (argument: never) => reporting(() => handler(argument))),
    ),
    vscode.commands.registerCommand("mdl.showOutput", () => {
      server.output.show();
    }),
  ];
}

export function activate(context: vscode.ExtensionContext): void {
  const server = (activeServer = new Server(context));
  const views = new ViewFileSystem(server, context.workspaceState);
  const packedFiles = new PackedFileSystem(server);
  const maps = new MapBrowser(packedFiles);
  const encodingGuard = new EncodingGuard();
  const formatter = new Formatter(server);

  const opened = (document: vscode.TextDocument) => {
    if (vscode.languages.match(MODELS, document)) {
      server.start();
      void encodingGuard.examine(document);
    }
  };
  context.subscriptions.push(
    ...commands(server, views, maps, new Previews(server, context)),
    vscode.workspace.registerFileSystemProvider(PACKED_SCHEME, packedFiles, { isReadonly: true }),
    vscode.window.registerCustomEditorProvider(PICTURE_EDITOR, new PictureEditor(server)),
    registerViews(server, views, maps),
    maps,
    followScrolling(server),
    encodingGuard,
    // A large text reaches extensions a second after its tab does, which is time enough for the server to start.
    vscode.window.tabGroups.onDidChangeTabs(({ opened: tabs }) => {
      if (tabs.some(({ input }) => input instanceof vscode.TabInputText && /\.mdl$/i.test(input.uri.path))) {
        server.start();
      }
    }),
    vscode.workspace.onDidOpenTextDocument(opened),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      void encodingGuard.changed(document);
    }),
    vscode.workspace.onDidCloseTextDocument((document) => {
      encodingGuard.forget(document);
    }),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("mdl-ls.serverPath")) {
        offerInTerminals(context);
      }
      await server.settingsChanged(change);
    }),
    vscode.languages.registerDocumentFormattingEditProvider(MODELS, formatter),
    vscode.languages.registerDocumentRangeFormattingEditProvider(MODELS, formatter),
    vscode.workspace.onWillSaveTextDocument((event) => {
      encodingGuard.willSave(event.document);
      formatter.willSave(event);
    }),
    vscode.workspace.onDidSaveTextDocument((document) => {
      void encodingGuard.saved(document);
      formatter.saved(document);
    }),
    vscode.window.onDidChangeVisibleTextEditors((editors) => {
      editors.forEach(({ document }) => void encodingGuard.examine(document));
    }),
  );
  offerInTerminals(context);
  vscode.workspace.textDocuments.forEach(opened);
}

export async function deactivate(): Promise<void> {
  await activeServer?.stop();
}
