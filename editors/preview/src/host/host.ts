import type { Request } from "./protocol";

/** What differs between a browser and VS Code. It fires `change` when `hidden` has, or the server is back. */
export interface Host extends EventTarget {
  readonly hidden: boolean;
  /** Rejects with a sentence for the user. */
  ask(request: Request): Promise<unknown>;
  savePicture(png: Blob, name: string): void;
}
