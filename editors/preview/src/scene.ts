// What `mdl_ls/preview` tells the page about a model, and what the page tells it of a click. All of it is plain JSON.
//
// Every number is finite, and every index is in range unless its comment says otherwise. An index is a position in
// one of the scene's lists, which are in the order of the text. Times are in milliseconds, angles in radians, and
// colours are red, green and blue from 0 to 1. Z is up, and a model faces along X.

/** Base64 of the bytes of a `Float32Array`. */
export type Floats = string;
/** Base64 of the bytes of a `Float64Array`. */
export type Doubles = string;
/** Base64 of the bytes of a `Uint32Array`. */
export type Uints = string;
/** Base64 of the bytes of a `Uint8Array`. */
export type Bytes = string;

export type Vector = [number, number, number];
/** An `ObjectId`. Unlike an index, it stays the same when a node is inserted above. */
export type NodeId = number;

/** A value that may be animated. */
export interface Track {
  /** Shows wherever no keys play. Its length is the width of each value; a quaternion is x, y, z, w. */
  under: number[];
  keys?: Keys;
}

/**
 * Keys play within an interval: the sequence's, or else 0 to `lap`. From the last key that plays the value runs on,
 * round the end of the interval, to the first. A gap of less than 1 between two keys counts as 1.
 */
export interface Keys {
  /**
   * With `t` from 0 at key `a` to 1 at key `b`, `bezier` has the control points `a`, `leaving[a]`, `arriving[b]`, `b`;
   * Hermite tracks come as that. `slerp` goes the short way and does not normalize, and `squad` is
   * `slerp(slerp(a, b, t), slerp(leaving[a], arriving[b], t), 2t(1 - t))`.
   */
  blend: "step" | "linear" | "bezier" | "slerp" | "squad";
  /** In order. Of keys at the same time, the last shows. */
  times: Doubles;
  values: Floats;
  /** Both are empty except for `bezier` and `squad`. */
  arriving: Floats;
  leaving: Floats;
  /**
   * The length of the global sequence, above 0, or null on the shared timeline. The time is then the clock modulo
   * this, except that a full lap shows `lap` and not 0.
   */
  lap: number | null;
  /** For each sequence, the first key that plays and one past the last. With a `lap`, there is just one such pair. */
  played: Uints;
}

export interface Extent {
  min: Vector;
  max: Vector;
  radius: number;
}

export interface Overview {
  name: string;
  extent: Extent | null;
  /** What the picture leaves out, each as a sentence for the user. */
  notDrawn: string[];
}

export interface Sequence {
  name: string;
  /** `end` is not before `start`. Both are 0, and no keys play, if the interval cannot be read. */
  start: number;
  end: number;
  looping: boolean;
  extent: Extent | null;
}

export interface Texture {
  /** As written, or in words for a replaceable texture. */
  name: string;
  /** The page paints these two itself. */
  team: "colour" | "glow" | null;
  /** Names the `TextureMessage` that has its pixels. Null for a team's, and where no file is named. */
  file: string | null;
  wrapWidth: boolean;
  wrapHeight: boolean;
}

export type FilterMode = "None" | "Transparent" | "Blend" | "Additive" | "AddAlpha" | "Modulate" | "Modulate2x";

/** One pass of drawing. The six layers of an HD material up to version 1000 come as one. */
export interface Layer {
  filterMode: FilterMode;
  /** Also set by `Unlit`. */
  unshaded: boolean;
  sphereEnvMap: boolean;
  /** Also set by the material's flag. */
  twoSided: boolean;
  noDepthTest: boolean;
  noDepthSet: boolean;
  /** The texture repeats if either it or the layer says so. */
  wrapWidth: boolean;
  wrapHeight: boolean;
  /** Gives an index of `textures`, or -1 for none. It only steps. */
  texture: Track;
  alpha: Track;
  textureAnim: number | null;
  /** An index of a mesh's `uvSets`, which that mesh may lack. */
  uvSet: number;
  hd: HdLayer | null;
}

export interface HdLayer {
  /** These five are like `Layer.texture`, which is the diffuse map. */
  normal: Track;
  orm: Track;
  emissive: Track;
  teamColour: Track;
  reflections: Track;
  emissiveGain: Track;
  fresnelColour: Track;
  fresnelOpacity: Track;
  fresnelTeamColour: Track;
}

export interface Material {
  priorityPlane: number;
  /** May be empty. */
  layers: Layer[];
}

export interface Transform {
  translation: Track;
  rotation: Track;
  scaling: Track;
}

/** The bulk of a geoset, which is not sent again when only its material or its animation changes. */
export interface Mesh {
  /** Three for each vertex. A vertex keeps its number when others cannot be read; no triangle uses those. */
  positions: Floats;
  /** Three for each vertex. They are worked out from the faces where the text has none. */
  normals: Floats;
  /** Four for each vertex, or empty. */
  tangents: Floats;
  /** At least one, each with two for each vertex. */
  uvSets: Floats[];
  /** Three vertex numbers for each. */
  triangles: Uints;
  /** The nodes that move it. One that no node has as its `id` stays at rest. */
  bones: NodeId[];
  /** For each vertex, its blend: a weighted sum of the matrices of some bones. With no bones it stays at rest. */
  vertexBlends: Uints;
  /** Blend `n` has the entries of the next two lists from `blendStarts[n]` up to `blendStarts[n + 1]`. */
  blendStarts: Uints;
  /** Indices of `bones`. */
  blendBones: Uints;
  blendWeights: Floats;
}

export interface Geoset {
  /** Its `Name`, which is mostly empty. */
  name: string;
  material: number | null;
  /** From its `GeosetAnim`. */
  alpha: Track;
  colour: Track;
  /** The game shows only level 0 from near by. */
  levelOfDetail: number;
  extent: Extent | null;
  /** By sequence. It may be shorter than `sequences`. */
  sequenceExtents: (Extent | null)[];
}

/** `Skeleton` in `mdl_ls/model/posing/skeleton.py` says how a node moves. */
export interface SceneNode extends Transform {
  name: string;
  /** Its keyword, such as `Bone`, `Helper` or `Attachment`. */
  kind: string;
  /** Null if another node has taken its number. */
  id: NodeId | null;
  /** The `id` of some node. There are no loops. */
  parent: NodeId | null;
  pivot: Vector;
  dontInherit: ("Translation" | "Rotation" | "Scaling")[];
  /** An axis is the one that it is locked to. */
  billboard: "free" | "x" | "y" | "z" | null;
  /** Of what it emits, lights or holds. */
  visibility: Track;
  particles?: Particles;
  ribbon?: Ribbon;
  light?: Light;
  shape?: CollisionShape;
}

/** The first cell, the last, and how often they repeat. */
export type Cells = [number, number, number];

/** Of a `ParticleEmitter2`. Its rates and speeds are for each second. */
export interface Particles {
  filterMode: "Blend" | "Additive" | "Modulate" | "Modulate2x" | "AlphaKey";
  texture: number | null;
  /** Takes the place of `texture`. */
  team: Texture["team"];
  priorityPlane: number;
  sortFarFirst: boolean;
  lineEmitter: boolean;
  modelSpace: boolean;
  xyQuad: boolean;
  /** Each key of `emissionRate` is one burst of that many. */
  squirt: boolean;
  head: boolean;
  tail: boolean;
  speed: Track;
  variation: Track;
  latitude: Track;
  gravity: Track;
  emissionRate: Track;
  width: Track;
  length: Track;
  lifeSeconds: number;
  tailLength: number;
  /** Where the middle stage falls in a particle's life, from 0 to 1. */
  middle: number;
  /** These three are by stage. Alphas are from 0 to 1. */
  colours: [Vector, Vector, Vector];
  alphas: Vector;
  sizes: Vector;
  /** At least 1. */
  rows: number;
  columns: number;
  /** Before `middle`, and after it. */
  headCells: [Cells, Cells];
  tailCells: [Cells, Cells];
}

export interface Ribbon {
  material: number | null;
  heightAbove: Track;
  heightBelow: Track;
  alpha: Track;
  colour: Track;
  cell: Track;
  /** Segments each second. */
  emissionRate: number;
  lifeSeconds: number;
  gravity: number;
  /** At least 1. */
  rows: number;
  columns: number;
}

export interface Light {
  type: "Omnidirectional" | "Directional" | "Ambient";
  attenuationStart: Track;
  attenuationEnd: Track;
  intensity: Track;
  colour: Track;
  ambientIntensity: Track;
  ambientColour: Track;
}

export interface CollisionShape {
  type: "Box" | "Plane" | "Sphere" | "Cylinder";
  /** Where they are in the model at rest, like vertices. A sphere's are both its centre. */
  points: [Vector, Vector];
  radius: number;
}

export interface Camera {
  name: string;
  position: Vector;
  target: Vector;
  /** These two are added to `position` and `target`. */
  translation: Track;
  targetTranslation: Track;
  roll: Track;
  /** As written, so these may be 0. */
  fieldOfView: number;
  near: number;
  far: number;
}

export interface SceneLists {
  sequences: Sequence[];
  textures: Texture[];
  materials: Material[];
  textureAnims: Transform[];
  /** One for each of `geosets`. */
  meshes: Mesh[];
  geosets: Geoset[];
  nodes: SceneNode[];
  cameras: Camera[];
}

export interface Scene extends SceneLists {
  overview: Overview;
}

/**
 * What is left out has not changed. A list that has is given whole, but a number in it stands for the part that had
 * that index in the list before, which it names just once. The first update has everything and no such numbers, so it
 * also starts a page afresh.
 */
export type SceneUpdate = { type: "scene"; overview?: Overview } & {
  [List in keyof SceneLists]?: (SceneLists[List][number] | number)[];
};

/**
 * Follows the update that first names a `Texture.file`, and comes again when the file appears, changes or goes. Once
 * no texture of the scene names the file, the page forgets it.
 */
export interface TextureMessage {
  type: "texture";
  file: string;
  /** Rows from the top, of red, green, blue and straight alpha. */
  picture: { width: number; height: number; pixels: Bytes } | null;
  /** Why there is no picture, and what the user can do about it. Many files may have the same text. */
  problem: string | null;
}

/** What the cursor is on, or what the reference under it means. Its indices are those of the latest update. */
export interface Focus {
  type: "focus";
  /** Such as `vertex 12 of geoset 3`. Empty if the cursor is on nothing, and then so is all the rest. */
  label: string;
  /** To light up whole: a geoset itself, or all that show a material, layer, texture or texture animation. */
  geosets: number[];
  /** To mark: a node itself, the bones of a matrix group, or the emitters that show a material or texture. */
  nodes: number[];
  /**
   * Parts of geosets to light up: a vertex, a face, or the vertices that a node or matrix group moves. `triangles` has
   * three vertex numbers for each.
   */
  parts: { geoset: number; vertices: Uints; triangles: Uints }[];
  texture: number | null;
  camera: number | null;
  /** To play; or with a `time`, to show at that moment. */
  sequence: number | null;
  /** A key's time on the shared timeline. Null if no sequence plays the key. */
  time: number | null;
  /** A key's time on a global sequence: what to set the clock to. */
  clock: number | null;
  /** The track that the cursor is in, with the index among its `times` of the key that it is on. */
  curve: { name: string; channels: string[]; track: Track; key: number | null } | null;
}

export type SceneMessage = SceneUpdate | TextureMessage | Focus;

/** What was clicked, in the picture or in a list. `index` is in the list of that kind; a vertex's is its geoset's. */
export type Pick =
  { kind: "geoset" | "node" | "texture"; index: number } | { kind: "vertex"; index: number; vertex: number };
