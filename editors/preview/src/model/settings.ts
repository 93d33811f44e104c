import type { Geoset } from "../scene";

/** What can be switched on and off, in the order of the menu, each with its key. */
export const SWITCHES = {
  grid: { label: "Grid", key: "g" },
  wireframe: { label: "Wireframe", key: "w" },
  normals: { label: "Normals", key: "n" },
  skeleton: { label: "Skeleton", key: "b" },
  attachments: { label: "Attachments", key: "a" },
  emitters: { label: "Emitters, lights and events", key: "m" },
  extents: { label: "Extents", key: "e" },
  collision: { label: "Collision shapes", key: "c" },
  effects: { label: "Particles and ribbons", key: "p" },
  lighting: { label: "Lighting", key: "l" },
  darkBackdrop: { label: "Dark backdrop", key: "d" },
} as const;

export type Switch = keyof typeof SWITCHES;
export const SWITCH_NAMES = Object.keys(SWITCHES) as Switch[];

/** How the user wants the model shown. */
export class Settings {
  readonly on = new Set<Switch>(["grid", "effects", "lighting"]);
  team = 0;
  /** The geosets that the user has shown or hidden, by index. */
  chosen = new Map<number, boolean>();

  toggle(name: Switch): void {
    if (!this.on.delete(name)) this.on.add(name);
  }

  shows(geoset: Geoset, index: number): boolean {
    return this.chosen.get(index) ?? geoset.levelOfDetail <= 0;
  }
}
