import type { Host } from "./host";
import type { FromExtension, Request, ToExtension } from "./protocol";

declare function acquireVsCodeApi(): { postMessage(message: ToExtension): void; setState(state: object): void };

export function isWebview(): boolean {
  return "acquireVsCodeApi" in window;
}

export class WebviewHost extends EventTarget implements Host {
  hidden = false;
  private readonly api = acquireVsCodeApi();
  private readonly waiting = new Map<number, { resolve: (text: string) => void; reject: (error: Error) => void }>();

  constructor() {
    super();
    window.addEventListener("message", ({ data, origin }: MessageEvent<FromExtension>) => {
      if (origin === window.origin) this.receive(data);
    });
    this.api.postMessage({ type: "ready" });
  }

  async ask(request: Request): Promise<unknown> {
    const id = Math.random(); // Not a count: a reply may be meant for the page that was here before.
    try {
      const text = await new Promise<string>((resolve, reject) => {
        this.waiting.set(id, { resolve, reject });
        this.api.postMessage({ type: "ask", id, request });
      });
      return JSON.parse(text);
    } finally {
      this.waiting.delete(id);
    }
  }

  savePicture(picture: Blob, name: string): void {
    void picture.arrayBuffer().then((png) => {
      this.api.postMessage({ type: "save", name, png });
    });
  }

  private receive(message: FromExtension): void {
    if (message.type === "reply") {
      this.waiting.get(message.id)?.resolve(message.text);
    } else if (message.type === "failure") {
      this.waiting.get(message.id)?.reject(new Error(message.reason));
    } else {
      this.hidden = message.hidden;
      this.api.setState({ document: message.document }); // VS Code gives it back when the window is opened again.
      this.dispatchEvent(new Event("change"));
    }
  }
}
