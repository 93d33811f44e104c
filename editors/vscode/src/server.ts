// Starts the server when it is first needed, and keeps it running.
import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";

import { joinedIfSlow, withSlowEditsJoined } from "./joinedEdits";
import { plain, reasonOf, Reported } from "./messages";
import { findProgram } from "./program";
import { openDocument, PACKED_SCHEME, uriConverters, VIEW_SCHEME } from "./uris";

export const PROMPT_EDIT = "mdl.promptEdit";

// wc3-model is the name that the Wurst extension gives to `.mdl`.
export const MODELS = ["wc3mdl", "wc3-model"].flatMap((language) =>
  ["file", "untitled", VIEW_SCHEME, PACKED_SCHEME].map((scheme) => ({ language, scheme })),
);

const MOST_CRASHES = 3;
const CRASHES_COUNT_FOR_MS = 3 * 60_000;

const FORMATTING: string[] = [lsp.DocumentFormattingRequest.method, lsp.DocumentRangeFormattingRequest.method];

class Client extends lsp.LanguageClient {
  /** `Formatter` takes the place of the library's providers, and is there before the server has started. */
  override registerFeature(feature: lsp.StaticFeature | lsp.DynamicFeature<unknown>): void {
    if (!("registrationType" in feature && FORMATTING.includes(feature.registrationType.method))) {
      super.registerFeature(feature);
    }
  }

  /** The library then refuses them, as ever, if their document has changed. */
  async joinSlowEdits({ documentChanges = [] }: lsp.WorkspaceEdit): Promise<void> {
    for (const change of documentChanges.filter((each) => lsp.TextDocumentEdit.is(each))) {
      const document = openDocument(this.protocol2CodeConverter.asUri(change.textDocument.uri));
      if (document) {
        const edits = await this.protocol2CodeConverter.asTextEdits(change.edits as lsp.TextEdit[]);
        change.edits = joinedIfSlow(document, edits).map((edit) => this.code2ProtocolConverter.asTextEdit(edit));
      }
    }
  }

  /** The library's own pop-ups name protocol methods and say nothing of what to do. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }

  override handleFailedRequest<T>(
    type: lsp.MessageSignature,
    token: vscode.CancellationToken | undefined,
    error: unknown,
    defaultValue: T,
    showNotification?: boolean,
    throwOnCancel?: boolean,
  ): T {
    // VS Code shows why a rename or a command was refused, but drops the reason for a code action.
    if (type.method === lsp.CodeActionResolveRequest.method && isRefusal(error)) {
      void vscode.window.showWarningMessage(reasonOf(error));
    }
    return super.handleFailedRequest(type, token, error, defaultValue, showNotification, throwOnCancel);
  }
}

export function isRefusal(error: unknown): error is Error {
  return error instanceof lsp.ResponseError && error.code === lsp.LSPErrorCodes.RequestFailed;
}

function options(): { checkOn: string; gameData: string[] } {
  const settings = vscode.workspace.getConfiguration("mdl-ls");
  return { checkOn: settings.get("checkOn", "type"), gameData: settings.get("gameData", []) };
}

export class Server {
  readonly output = vscode.window.createOutputChannel("mdl-ls", { log: true });
  /** Stays rejected after a failure, so that the user is told once, and not for each model opened. */
  private client: Promise<Client> | undefined;
  private crashes: number[] = [];
  private readonly started = new vscode.EventEmitter<void>();
  readonly onDidStart = this.started.event;
  private readonly clicked = new vscode.EventEmitter<{ uri: string; range: vscode.Range }>();
  /** In the preview. The library would show the text in the active group, which is the preview's own. */
  readonly onDidClick = this.clicked.event;

  constructor(private readonly context: vscode.ExtensionContext) {}

  start(): void {
    this.running().catch(() => undefined);
  }

  async restart(): Promise<void> {
    const stopped = this.stop();
    this.client = stopped.then(() => this.launch());
    await this.client.catch(() => undefined);
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.then((running) => running.dispose()).catch(() => undefined);
  }

  async execute<Result>(command: string, argument: object): Promise<Result> {
    // This was asked for, so it is worth another try, and the message again.
    await this.running().catch(() => this.restart());
    return this.executeUnasked(command, argument);
  }

  /** For work in the background, which leaves a server that has failed alone. */
  async executeUnasked<Result>(command: string, argument: object): Promise<Result> {
    const client = await this.running();
    return (await client.sendRequest(lsp.ExecuteCommandRequest.type, { command, arguments: [argument] })) as Result;
  }

  /** For a command whose long answer comes as progress, in pieces. */
  async executeForText(command: string, argument: object): Promise<string> {
    const [token, pieces] = [randomUUID(), [] as string[]];
    const listener = (await this.running()).onProgress(new lsp.ProgressType<string>(), token, (piece) => {
      pieces.push(piece);
    });
    try {
      await this.executeUnasked(command, { ...argument, token });
      return pieces.join("");
    } finally {
      listener.dispose();
    }
  }

  async setVisibleLines(document: vscode.TextDocument, lines: number[][]): Promise<void> {
    const uri = (await this.running()).code2ProtocolConverter.asUri(document.uri);
    await this.executeUnasked("mdl.setVisibleLines", { uri, lines });
  }

  /** No edits if the model cannot be formatted. The server has then said why. */
  async format(document: vscode.TextDocument, range?: vscode.Range): Promise<vscode.TextEdit[]> {
    const client = await this.running().catch(() => {
      throw new Error(`Not formatted: mdl-ls is not running. Try "MDL: Restart Server".`);
    });
    const params = {
      textDocument: client.code2ProtocolConverter.asTextDocumentIdentifier(document),
      options: { tabSize: 4, insertSpaces: false }, // The protocol requires them, but there is only one style.
    };
    const edits = await (range
      ? client.sendRequest(lsp.DocumentRangeFormattingRequest.type, {
          ...params,
          range: client.code2ProtocolConverter.asRange(range),
        })
      : client.sendRequest(lsp.DocumentFormattingRequest.type, params));
    return client.protocol2CodeConverter.asTextEdits(edits ?? []);
  }

  async settingsChanged(change: vscode.ConfigurationChangeEvent): Promise<void> {
    if (this.client && change.affectsConfiguration("mdl-ls.serverPath")) {
      await this.restart();
    } else if (Object.keys(options()).some((key) => change.affectsConfiguration(`mdl-ls.${key}`))) {
      const client = await this.client?.catch(() => undefined);
      await client?.sendNotification(lsp.DidChangeConfigurationNotification.type, {
        settings: { "mdl-ls": options() },
      });
    }
  }

  private running(): Promise<Client> {
    return (this.client ??= this.launch());
  }

  private async launch(): Promise<Client> {
    const { command, args, advice } = findProgram(this.context);
    this.output.info(`Starting ${command}`);
    // Windows looks for a program in the current folder first, so that must not be the workspace.
    const executable = { command, args: [...args, "serve"], options: { cwd: this.context.extensionPath } };
    let hasStarted = false;
    const client = new Client("mdl-ls", "mdl-ls", executable, {
      documentSelector: MODELS,
      outputChannel: this.output,
      revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
      uriConverters,
      initializationOptions: { ...options(), clientCommands: [PROMPT_EDIT] },
      initializationFailedHandler: () => false,
      middleware: {
        resolveCodeAction: async (action, token, next) => {
          const resolved = await next(action, token);
          if (resolved?.edit) resolved.edit = withSlowEditsJoined(resolved.edit);
          return resolved;
        },
        workspace: {
          handleApplyEdit: async (params, next) => {
            await client.joinSlowEdits(params.edit);
            return next(params, lsp.CancellationToken.None);
          },
        },
        window: {
          showDocument: ({ uri, selection }): Promise<lsp.ShowDocumentResult> => {
            if (selection) this.clicked.fire({ uri, range: client.protocol2CodeConverter.asRange(selection) });
            return Promise.resolve({ success: selection !== undefined });
          },
        },
      },
      errorHandler: {
        error: () => ({ action: lsp.ErrorAction.Continue, handled: true }),
        closed: () => {
          if (hasStarted) {
            setImmediate(() => {
              this.crashed();
            });
          }
          return { action: lsp.CloseAction.DoNotRestart, handled: true };
        },
      },
    });
    try {
      await client.start();
    } catch {
      throw this.failure(`mdl-ls could not start. ${advice}`);
    }
    hasStarted = true;
    this.started.fire();
    return client;
  }

  private crashed(): void {
    this.crashes = [...this.crashes.filter((time) => Date.now() - time < CRASHES_COUNT_FOR_MS), Date.now()];
    if (this.crashes.length < MOST_CRASHES) {
      void this.restart();
    } else {
      this.client = Promise.reject(this.failure("mdl-ls keeps stopping, so models are no longer checked."));
      this.start();
    }
  }

  private failure(message: string): Reported {
    const choices = {
      "Try Again": () => this.restart(),
      "Open Settings": () => vscode.commands.executeCommand("workbench.action.openSettings", "mdl-ls.serverPath"),
      "Show Output": () => vscode.commands.executeCommand("mdl.showOutput"),
    };
    void vscode.window
      .showErrorMessage(plain(message), ...(Object.keys(choices) as (keyof typeof choices)[]))
      .then((choice) => choice && void choices[choice]());
    return new Reported(message);
  }
}
