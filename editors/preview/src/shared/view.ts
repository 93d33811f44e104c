import "../styles/theme.css";
import "../styles/controls.css";
import "../styles/view.css";
import { element } from "./dom";
import { FrameLoop } from "./frames";

export interface ViewHost<Pick> {
  /** Goes to the text of what was clicked. */
  pick(pick: Pick): void;
  /** `name` is a file name to suggest. */
  savePicture(png: Blob, name: string): void;
}

/** A picture with its controls. It fills its parent, which must have a size of its own. */
export abstract class View<Message> {
  protected readonly root = element("div", { className: "view" });
  /** Says what the cursor is on. */
  protected readonly label = element("div", { className: "focus-label card", role: "status", hidden: true });
  protected readonly frames = new FrameLoop(this.root, (sinceLast) => this.drawFrame(sinceLast));

  abstract receive(message: Message): void;

  /** For a host that hides the page without the browser knowing. A hidden view draws nothing. */
  setHidden(hidden: boolean): void {
    this.root.hidden = hidden;
  }

  /** Settles when all that has been received is on the screen. */
  drawn(): Promise<void> {
    return this.frames.drawn();
  }

  /** Says whether it wants another frame. */
  protected abstract drawFrame(sinceLast: number): boolean;
}
