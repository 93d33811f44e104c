// The records of one version, and which of them the legend lets through.
import { at, floats, uints } from "../shared/arrays";
import type { Area, PlacedType, Placements } from "./messages";

export interface CountedType extends PlacedType {
  count: number;
  /** Its place in the message, which `typeIndices` refers to. */
  index: number;
}

export class Records {
  readonly places: Float32Array;
  readonly typeIndices: Uint32Array;
  /** The commonest first. */
  readonly types: CountedType[];
  private readonly typesByIndex: CountedType[];

  constructor(message: Placements = { type: "placements", types: [], typeIndices: "", places: "" }) {
    this.places = floats(message.places);
    this.typeIndices = uints(message.typeIndices);
    const counts = new Uint32Array(message.types.length);
    for (const index of this.typeIndices) counts[index] = at(counts, index) + 1;
    this.typesByIndex = message.types.map((type, index) => ({ ...type, index, count: at(counts, index) }));
    this.types = this.typesByIndex.toSorted((one, other) => other.count - one.count);
  }

  get length(): number {
    return this.typeIndices.length;
  }

  x(record: number): number {
    return at(this.places, 2 * record);
  }

  y(record: number): number {
    return at(this.places, 2 * record + 1);
  }

  typeOf(record: number): CountedType | undefined {
    return this.typesByIndex[this.typeIndices[record] ?? -1];
  }

  isPlaced(record: number): boolean {
    return Number.isFinite(this.places[2 * record]);
  }

  /** The records to draw, with the rarest types last, so that a forest does not cover them. */
  shown(isShown: (type: PlacedType) => boolean): Uint32Array {
    const byType = this.typesByIndex.map((): number[] => []);
    this.typeIndices.forEach((type, record) => {
      if (this.isPlaced(record)) byType[type]?.push(record);
    });
    return Uint32Array.from(this.types.filter(isShown).flatMap(({ index }) => byType[index] ?? []));
  }

  /** Of equally near ones, that which is drawn on top. */
  nearest(among: Uint32Array, x: number, y: number, reach: number): number | null {
    let [found, least] = [null as number | null, reach ** 2];
    for (const record of among) {
      const distance = (this.x(record) - x) ** 2 + (this.y(record) - y) ** 2;
      if (distance <= least) [found, least] = [record, distance];
    }
    return found;
  }

  bounds(among: Uint32Array): Area | null {
    const area = { west: Infinity, south: Infinity, east: -Infinity, north: -Infinity };
    for (const record of among) {
      const [x, y] = [this.x(record), this.y(record)];
      [area.west, area.east] = [Math.min(area.west, x), Math.max(area.east, x)];
      [area.south, area.north] = [Math.min(area.south, y), Math.max(area.north, y)];
    }
    return among.length ? area : null;
  }
}
