import type { Vector3 } from "three";

/** A texture that is cut into cells, which are numbered along its rows. */
export interface Sheet {
  rows: number;
  columns: number;
}

/** What an emitter shows in one frame. Each quad's corners are its top left, bottom left, bottom right and top right. */
export class Quads {
  readonly positions: number[] = [];
  readonly uvs: number[] = [];
  readonly colours: number[] = [];

  constructor(private readonly sheet: Sheet) {}

  get count(): number {
    return this.positions.length / 12;
  }

  /** It shows one cell, or the part of that cell's width from `left` to `right`. */
  add(corners: readonly Vector3[], colour: readonly number[], cell: number, left = 0, right = 1): void {
    const { rows, columns } = this.sheet;
    const [column, row] = [cell % columns, Math.floor(cell / columns) % rows];
    const [u0, u1, v0, v1] = [(column + left) / columns, (column + right) / columns, row / rows, (row + 1) / rows];
    this.uvs.push(u0, v0, u0, v1, u1, v1, u1, v0);
    for (const { x, y, z } of corners) {
      this.positions.push(x, y, z);
      this.colours.push(...colour);
    }
  }
}
