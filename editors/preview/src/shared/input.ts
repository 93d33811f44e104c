// The mouse and the keys, as both views take them.
import type { OrbitControls } from "three/addons/controls/OrbitControls.js";

/** A press that moves further is a drag. */
const CLICK_PIXELS = 4;

/** The place is counted from the element's top left. */
export function onClickWithoutDrag(root: HTMLElement, act: (x: number, y: number, event: MouseEvent) => void): void {
  let travelled = 0;
  root.addEventListener("pointerdown", () => (travelled = 0));
  root.addEventListener("pointermove", (event) => (travelled += Math.hypot(event.movementX, event.movementY)));
  root.addEventListener("click", (event) => {
    const { left, top } = root.getBoundingClientRect();
    if (travelled <= CLICK_PIXELS) act(event.clientX - left, event.clientY - top, event);
  });
}

/** On a keyboard of another script, the key in the same place. */
export function latinKey({ key, code }: KeyboardEvent): string {
  if (/^[ -~]$/.test(key)) return key.toLowerCase();
  const marks: Record<string, string> = { Comma: ",", Period: ".", BracketLeft: "[", BracketRight: "]" };
  return marks[code] ?? code.replace("Key", "").toLowerCase();
}

/** The editor has its own uses for these. */
export function isShortcut({ ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  return ctrlKey || metaKey || altKey;
}

export function zoomKeys(controls: OrbitControls, step: number): Record<string, () => void> {
  const [zoomIn, zoomOut] = [controls.dollyIn.bind(controls, step), controls.dollyOut.bind(controls, step)];
  return { "+": zoomIn, "=": zoomIn, "-": zoomOut };
}
