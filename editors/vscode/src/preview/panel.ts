// The preview's tab. Its page asks the server through the extension, so it needs no port and works remotely.
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import * as vscode from "vscode";

import type { FromExtension, ToExtension } from "../../../preview/src/host/protocol";
import { reasonOf, reporting } from "../messages";
import type { Server } from "../server";
import { fileOf, keyOf, nameOf, packedMapHolding } from "../uris";
import { Subject } from "./subject";

export class Panel {
  private subject: Subject;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly page: vscode.Uri,
    readonly tab: vscode.WebviewPanel,
    uri: vscode.Uri,
  ) {
    tab.webview.options = { enableScripts: true, localResourceRoots: [page] };
    this.subject = this.load(uri);
    this.subscriptions = vscode.Disposable.from(
      tab.webview.onDidReceiveMessage((message: ToExtension) => reporting(() => this.receive(message))),
      tab.onDidChangeViewState(() => {
        this.subject.setHidden(!tab.visible);
        this.tellState();
      }),
      server.onDidStart(async () => {
        await this.subject.open().catch(() => undefined); // The page is told why when it asks.
        this.tellState();
      }),
    );
    tab.onDidDispose(() => {
      this.subscriptions.dispose();
      this.subject.dispose();
    });
  }

  show(uri: vscode.Uri): void {
    if (keyOf(uri) !== keyOf(this.subject.uri)) {
      this.subject.dispose();
      this.subject = this.load(uri);
    }
  }

  private load(uri: vscode.Uri): Subject {
    const { webview } = this.tab;
    this.tab.title = `Preview ${nameOf(fileOf(uri))}`;
    const html = readFileSync(vscode.Uri.joinPath(this.page, "index.html").fsPath, "utf8")
      .replace("connect-src 'self'; ", "")
      .replaceAll("'self'", webview.cspSource)
      .replaceAll('"./', `"${webview.asWebviewUri(this.page).toString()}/`);
    webview.html = `${html}<!-- ${randomUUID()} -->`; // The same text again would not start the page afresh.
    const subject = new Subject(this.server, uri, this.tab);
    subject.setHidden(!this.tab.visible);
    return subject;
  }

  private async receive(message: ToExtension): Promise<void> {
    if (message.type === "ready") {
      this.tellState();
    } else if (message.type === "save") {
      await this.save(message.name, message.png);
    } else {
      const { subject } = this;
      const reply = await subject.ask(message.request).then(
        (text): FromExtension => ({ type: "reply", id: message.id, text }),
        (error: unknown): FromExtension => ({ type: "failure", id: message.id, reason: reasonOf(error) }),
      );
      this.post(reply, subject);
    }
  }

  private async save(name: string, png: ArrayBuffer): Promise<void> {
    const file = fileOf(this.subject.uri);
    const beside = vscode.Uri.joinPath(packedMapHolding(file) ?? file, "..", posix.basename(name));
    const target = await vscode.window.showSaveDialog({
      defaultUri: file.scheme === "file" ? beside : undefined,
      filters: { "PNG picture": ["png"] },
    });
    if (target) {
      await vscode.workspace.fs.writeFile(target, new Uint8Array(png));
    }
  }

  private tellState(): void {
    this.post({ type: "state", hidden: this.subject.isHidden, document: this.subject.uri.toString() }, this.subject);
  }

  private post(message: FromExtension, about: Subject): void {
    if (!about.isDisposed) {
      void this.tab.webview.postMessage(message);
    }
  }
}
