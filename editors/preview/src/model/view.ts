import "../styles/theme.css";
import type { Pick, SceneMessage } from "../scene";

export interface ModelViewHost {
  pick(pick: Pick): void;
  /** `name` is a file name to suggest. */
  savePicture(png: Blob, name: string): void;
}

/** A model with its controls. It fills the element that it is given, which must have a size of its own. */
export class ModelView {
  private readonly root = document.createElement("div");

  constructor(
    parent: HTMLElement,
    readonly host: ModelViewHost,
  ) {
    this.root.className = "model-view";
    parent.append(this.root);
  }

  receive(message: SceneMessage): void {
    if (message.type === "focus") this.root.textContent = message.label;
  }

  /** For a host that hides the page without the browser knowing. A hidden view draws nothing. */
  setHidden(hidden: boolean): void {
    this.root.hidden = hidden;
  }

  /** Settles when all that has been received is on the screen. */
  drawn(): Promise<void> {
    return Promise.resolve();
  }

  dispose(): void {
    this.root.remove();
  }
}
