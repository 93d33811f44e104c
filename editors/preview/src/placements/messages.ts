// What `mdl_ls/hosting/placement_feed.py` tells the page about a placement file. X runs east, and y north.
import type { Floats, TextureMessage, Uints } from "../scene";

export interface Area {
  west: number;
  south: number;
  east: number;
  north: number;
}

/** Comes first. Outside a map, all of it is null. */
export interface Ground {
  type: "ground";
  terrain: Area | null;
  playable: Area | null;
  /** Of the playable area. Unless that is square, it fills only a band through the picture's middle. */
  minimap: TextureMessage["picture"];
}

export interface PlacedType {
  id: string;
  /** From the map's object data, or empty. */
  name: string;
}

/** All records that can be read, in the order of the text. */
export interface Placements {
  type: "placements";
  types: PlacedType[];
  typeIndices: Uints;
  /** X and y for each. Both are NaN for a special doodad if there is no terrain to count its tiles from. */
  places: Floats;
}

/** What the cursor is on. */
export interface RecordFocus {
  type: "record";
  index: number | null;
}

export type PlacementMessage = Ground | Placements | RecordFocus;

export interface RecordPick {
  record: number;
}
