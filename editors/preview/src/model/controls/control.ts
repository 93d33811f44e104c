import type { Pick } from "../../scene";
import type { Player } from "../player";
import type { Settings } from "../settings";
import type { Viewport } from "../viewport";

/** What the controls work on. After each of the user's actions the view draws, and refreshes every control. */
export interface Controlled {
  player: Player;
  settings: Settings;
  viewport: Viewport;
  /** Goes to the text of a part. */
  pick(pick: Pick): void;
  savePicture(): void;
}

export interface Control {
  root: HTMLElement;
  refresh(): void;
}
