// Meshes and quads as three.js takes them.
import { BufferAttribute, BufferGeometry, DynamicDrawUsage, MathUtils, Vector3 } from "three";
import type { Mesh } from "../../scene";
import { floats, uints } from "../../shared/arrays";
import type { Quads } from "../animation/quads";
import type { Pose } from "../animation/skeleton";
import { Skin } from "../animation/skin";

function changing(numbers: Float32Array, width: number): BufferAttribute {
  return new BufferAttribute(numbers, width).setUsage(DynamicDrawUsage);
}

/** A geoset's mesh, posed. */
export class Shape {
  private readonly skin: Skin;
  private readonly moving: Record<string, BufferAttribute>;
  private readonly index: BufferAttribute;
  private readonly byUvSet = new Map<string, BufferGeometry>();
  private readonly normalLines = new BufferGeometry();
  private pose?: Pose;

  constructor(private readonly mesh: Mesh) {
    this.skin = new Skin(mesh);
    this.index = new BufferAttribute(uints(mesh.triangles), 1);
    this.moving = { position: changing(this.skin.positions, 3), normal: changing(this.skin.normals, 3) };
    if (this.hasTangents) this.moving.tangent = changing(this.skin.tangents, 4);
  }

  get hasTangents(): boolean {
    return this.skin.tangents.length > 0;
  }

  moveTo(pose: Pose): this {
    if (pose !== this.pose) {
      this.pose = pose;
      this.skin.moveTo(pose);
      for (const attribute of Object.values(this.moving)) attribute.needsUpdate = true;
    }
    return this;
  }

  vertex(index: number): Vector3 {
    return new Vector3().fromArray(this.skin.positions, 3 * index);
  }

  /** With the first set of texture coordinates, if it lacks the one asked for. */
  geometry(uvSet = 0): BufferGeometry {
    const uvs = this.mesh.uvSets[uvSet] ?? this.mesh.uvSets[0] ?? "";
    let geometry = this.byUvSet.get(uvs);
    if (!geometry) {
      geometry = new BufferGeometry().setIndex(this.index);
      geometry.attributes = { ...this.moving, uv: new BufferAttribute(floats(uvs), 2) };
      this.byUvSet.set(uvs, geometry);
    }
    return geometry;
  }

  normals(length: number): BufferGeometry {
    const { positions, normals } = this.skin;
    if (!this.normalLines.hasAttribute("position")) {
      this.normalLines.setAttribute("position", changing(new Float32Array(2 * positions.length), 3));
    }
    const ends = this.normalLines.getAttribute("position");
    const [point, normal] = [new Vector3(), new Vector3()];
    for (let index = 0; index < positions.length; index += 3) {
      point.fromArray(positions, index).toArray(ends.array, 2 * index);
      point.add(normal.fromArray(normals, index).setLength(length)).toArray(ends.array, 2 * index + 3);
    }
    ends.needsUpdate = true;
    return this.normalLines;
  }

  dispose(): void {
    for (const geometry of [...this.byUvSet.values(), this.normalLines]) geometry.dispose();
  }
}

/** Holds one emitter's quads for a frame, and grows to fit them. */
export class QuadBuffer {
  private geometry = new BufferGeometry();
  private capacity = 0;

  filled(quads: Quads): BufferGeometry {
    if (quads.count > this.capacity) this.grow(MathUtils.ceilPowerOfTwo(quads.count));
    for (const [name, numbers] of Object.entries({ position: quads.positions, uv: quads.uvs, shade: quads.colours })) {
      const attribute = this.geometry.getAttribute(name);
      attribute.array.set(numbers);
      attribute.needsUpdate = true;
    }
    this.geometry.setDrawRange(0, 6 * quads.count);
    return this.geometry;
  }

  private grow(capacity: number): void {
    this.capacity = capacity;
    this.geometry.dispose();
    this.geometry = new BufferGeometry();
    for (const [name, width] of Object.entries({ position: 3, uv: 2, shade: 4 })) {
      this.geometry.setAttribute(name, changing(new Float32Array(4 * width * capacity), width));
    }
    const corners = Array.from({ length: capacity }, (_, quad) =>
      [0, 1, 2, 0, 2, 3].map((corner) => 4 * quad + corner),
    );
    this.geometry.setIndex(corners.flat());
  }
}
