import type { Mesh } from "../../scene";
import { at, floats, uints } from "../../shared/arrays";
import type { Pose } from "./skeleton";

/** The numbers of a `Matrix4`, column by column. */
const CELLS = 16;

/** Moves the vertices of a mesh with its bones. */
export class Skin {
  readonly positions: Float32Array;
  /** Like the tangents, these are not of unit length. */
  readonly normals: Float32Array;
  readonly tangents: Float32Array;
  private readonly rest;
  private readonly blends;
  private readonly matrices: Float32Array;

  constructor(private readonly mesh: Mesh) {
    this.rest = { positions: floats(mesh.positions), normals: floats(mesh.normals), tangents: floats(mesh.tangents) };
    this.positions = this.rest.positions.slice();
    this.normals = this.rest.normals.slice();
    this.tangents = this.rest.tangents.slice();
    this.blends = {
      ofVertex: uints(mesh.vertexBlends),
      starts: uints(mesh.blendStarts),
      bones: uints(mesh.blendBones),
      weights: floats(mesh.blendWeights),
    };
    this.matrices = new Float32Array(CELLS * this.blends.starts.length);
  }

  moveTo(pose: Pose): void {
    this.blend(pose);
    this.transform(this.rest.positions, this.positions, 3, 1);
    this.transform(this.rest.normals, this.normals, 3, 0);
    this.transform(this.rest.tangents, this.tangents, 4, 0);
  }

  private blend(pose: Pose): void {
    const { starts, bones, weights } = this.blends;
    const boneCells = this.mesh.bones.map((id) => pose.joint(pose.skeleton.node(id)).matrix.elements);
    const sums = this.matrices.fill(0);
    for (let blend = 0; blend < starts.length - 1; blend++) {
      const [first, past, to] = [at(starts, blend), at(starts, blend + 1), blend * CELLS];
      if (first === past) sums[to] = sums[to + 5] = sums[to + 10] = 1;
      for (let entry = first; entry < past; entry++) {
        const cells = boneCells[at(bones, entry)] ?? [];
        const weight = at(weights, entry);
        for (let cell = 0; cell < CELLS; cell++) sums[to + cell] = (sums[to + cell] ?? 0) + weight * (cells[cell] ?? 0);
      }
    }
  }

  /** `w` is 1 for points and 0 for directions. This is the hottest loop, so it calls nothing. */
  private transform(from: Float32Array, to: Float32Array, stride: number, w: number): void {
    const { matrices: cells, blends } = this;
    for (let vertex = 0, index = 0; index < from.length; vertex++, index += stride) {
      const x = from[index] ?? 0;
      const y = from[index + 1] ?? 0;
      const z = from[index + 2] ?? 0;
      for (let axis = 0, cell = (blends.ofVertex[vertex] ?? 0) * CELLS; axis < 3; axis++, cell++) {
        to[index + axis] =
          (cells[cell] ?? 0) * x +
          (cells[cell + 4] ?? 0) * y +
          (cells[cell + 8] ?? 0) * z +
          (cells[cell + 12] ?? 0) * w;
      }
    }
  }
}
