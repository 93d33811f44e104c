// Keys, and clicks in the picture. Dragging and the wheel are the business of the camera's own controls.
import { element } from "../../shared/dom";
import { isShortcut, latinKey, onClickWithoutDrag, zoomKeys } from "../../shared/input";
import { SWITCH_NAMES, SWITCHES } from "../settings";
import { TEAMS } from "../teams";
import type { Control, Controlled } from "./control";

const TURN = Math.PI / 24;
const PAN_PIXELS = 24;
const ZOOM = 0.85;
const FRAME = 1000 / 30;
const ARROWS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

const HELP = {
  "Drag, arrows": "Orbit",
  "Right drag, Shift+arrows": "Pan",
  "Wheel, + −": "Zoom",
  F: "Frame the model",
  "Click, Enter": "Go to a part's text",
  "Shift+click, Shift+Enter": "Go to a vertex",
  Space: "Play or pause",
  ", .": "Step back, forward",
  "[ ]": "Previous, next sequence",
  R: "Repeat",
  T: "Next team colour",
  S: "Save a picture",
};

export function keyHelp(): Control {
  const rows = Object.entries(HELP).flatMap(([keys, does]) => [element("dt", {}, [keys]), element("dd", {}, [does])]);
  return { root: element("dl", {}, rows), refresh: () => undefined };
}

function pickAt(controlled: Controlled, x: number, y: number, event: MouseEvent | KeyboardEvent): void {
  const pick = controlled.viewport.pick(x, y, event.shiftKey || event.altKey || event.ctrlKey || event.metaKey);
  if (pick) controlled.pick(pick);
}

export function listenForClicks(controlled: Controlled): void {
  onClickWithoutDrag(controlled.viewport.root, pickAt.bind(null, controlled));
}

/** The keys that other controls need for themselves work only in the picture. */
function pictureAction(controlled: Controlled, event: KeyboardEvent): (() => void) | undefined {
  const { player, viewport } = controlled;
  const { controls } = viewport.viewpoint;
  if (event.key === " ") return player.toggle.bind(player);
  if (event.key === "Enter") {
    return pickAt.bind(null, controlled, viewport.root.clientWidth / 2, viewport.root.clientHeight / 2, event);
  }
  const [x, y] = ARROWS[event.key] ?? [];
  if (x === undefined || y === undefined) return undefined;
  if (event.shiftKey) return controls.pan.bind(controls, -x * PAN_PIXELS, -y * PAN_PIXELS);
  return x ? controls.rotateLeft.bind(controls, -x * TURN) : controls.rotateUp.bind(controls, -y * TURN);
}

function letterAction(controlled: Controlled, key: string): (() => void) | undefined {
  const { player, settings, viewport } = controlled;
  const { controls } = viewport.viewpoint;
  const actions: Record<string, () => void> = {
    ...zoomKeys(controls, ZOOM),
    ",": player.seek.bind(player, player.moment.time - FRAME),
    ".": player.seek.bind(player, player.moment.time + FRAME),
    "[": player.skip.bind(player, -1),
    "]": player.skip.bind(player, 1),
    f: viewport.frame.bind(viewport),
    r: player.toggleRepeats.bind(player),
    s: controlled.savePicture.bind(controlled),
    t: () => (settings.team = (settings.team + 1) % TEAMS.length),
  };
  for (const name of SWITCH_NAMES) actions[SWITCHES[name].key] = settings.toggle.bind(settings, name);
  return actions[key];
}

export function onKey(controlled: Controlled, event: KeyboardEvent): void {
  // A list has its own uses for letters.
  if (isShortcut(event) || event.target instanceof HTMLSelectElement) return;
  const inPicture = event.target === controlled.viewport.root || event.target === document.body;
  const action =
    (inPicture ? pictureAction(controlled, event) : undefined) ?? letterAction(controlled, latinKey(event));
  if (!action) return;
  event.preventDefault();
  action();
}
