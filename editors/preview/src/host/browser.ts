import type { Host } from "./host";
import type { Request } from "./protocol";

export class BrowserHost extends EventTarget implements Host {
  constructor() {
    super();
    document.addEventListener("visibilitychange", () => this.dispatchEvent(new Event("change")));
  }

  get hidden(): boolean {
    return document.hidden;
  }

  async ask(request: Request): Promise<unknown> {
    const response = await fetch("ask", { method: "POST", body: JSON.stringify(request) }).catch(() => undefined);
    if (!response?.ok) throw new Error("This preview has ended. Open a new one to see further changes.");
    return response.json();
  }

  savePicture(png: Blob, name: string): void {
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(png), download: name });
    link.click();
    URL.revokeObjectURL(link.href);
  }
}
