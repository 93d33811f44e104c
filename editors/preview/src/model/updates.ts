import type { Scene, SceneUpdate } from "../scene";

export const EMPTY_SCENE: Scene = {
  overview: { name: "", extent: null, notDrawn: [] },
  sequences: [],
  textures: [],
  materials: [],
  textureAnims: [],
  meshes: [],
  geosets: [],
  nodes: [],
  cameras: [],
};

/** The part that an optional index means. */
export function partAt<Part>(parts: readonly Part[], index: number | null | undefined): Part | undefined {
  return index === null || index === undefined ? undefined : parts[index];
}

function merged<Part extends object>(before: Part[], after: (Part | number)[] | undefined): Part[] {
  return after?.flatMap((part) => (typeof part === "number" ? (before[part] ?? []) : part)) ?? before;
}

/** What has not changed stays the same object, so whatever was made from it can be kept. */
export function updated(scene: Scene, update: SceneUpdate): Scene {
  return {
    overview: update.overview ?? scene.overview,
    sequences: merged(scene.sequences, update.sequences),
    textures: merged(scene.textures, update.textures),
    materials: merged(scene.materials, update.materials),
    textureAnims: merged(scene.textureAnims, update.textureAnims),
    meshes: merged(scene.meshes, update.meshes),
    geosets: merged(scene.geosets, update.geosets),
    nodes: merged(scene.nodes, update.nodes),
    cameras: merged(scene.cameras, update.cameras),
  };
}

/** The index that a part has after an edit, or null if it is gone. A part that was itself edited keeps its place. */
export function followed<Part>(index: number, before: readonly Part[], after: readonly Part[]): number | null {
  const [part, successor] = [before[index], after[index]];
  if (part === undefined) return null;
  if (part === successor) return index;
  if (after.includes(part)) return after.indexOf(part);
  return successor === undefined || before.includes(successor) ? null : index;
}
