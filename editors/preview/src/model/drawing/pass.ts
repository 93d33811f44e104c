import {
  type BlendingDstFactor,
  type BlendingSrcFactor,
  type BufferGeometry,
  CustomBlending,
  type DataTexture,
  DoubleSide,
  DstColorFactor,
  FrontSide,
  type IUniform,
  type Matrix3,
  Mesh,
  OneFactor,
  OneMinusSrcAlphaFactor,
  type RawShaderMaterial,
  SrcAlphaFactor,
  SrcColorFactor,
  type Vector2,
  ZeroFactor,
} from "three";
import type { FilterMode, Layer, Pick as Picked } from "../../scene";
import { at } from "../../shared/arrays";
import { program, unculled } from "./programs";

interface Filter {
  factors: [BlendingSrcFactor, BlendingDstFactor];
  /** Pixels with less alpha are not drawn. */
  cutoff: number;
  /** Lower ranks are drawn first. Rank 0 is solid: it hides what is behind it. */
  rank: number;
}

export const FILTERS: Record<FilterMode, Filter> = {
  None: { factors: [SrcAlphaFactor, OneMinusSrcAlphaFactor], cutoff: 0, rank: 0 },
  Transparent: { factors: [SrcAlphaFactor, OneMinusSrcAlphaFactor], cutoff: 0.75, rank: 0 },
  Blend: { factors: [SrcAlphaFactor, OneMinusSrcAlphaFactor], cutoff: 0, rank: 1 },
  Additive: { factors: [SrcAlphaFactor, OneFactor], cutoff: 0, rank: 2 },
  AddAlpha: { factors: [SrcAlphaFactor, OneFactor], cutoff: 0, rank: 2 },
  Modulate: { factors: [ZeroFactor, SrcColorFactor], cutoff: 0.02, rank: 3 },
  Modulate2x: { factors: [DstColorFactor, SrcColorFactor], cutoff: 0.02, rank: 3 },
};

export const isSolid = ({ filterMode }: { filterMode: FilterMode }) => FILTERS[filterMode].rank === 0;

export type Flags = Pick<Layer, "filterMode" | "twoSided" | "noDepthTest" | "noDepthSet" | "sphereEnvMap">;

/** How a surface looks at one moment. */
export interface Paint {
  flags: Flags;
  diffuse: DataTexture;
  /** With alpha. */
  tint: number[];
  uvMatrix: Matrix3;
  lit: boolean;
}

/** One drawing of a geoset or an emitter. It is set up anew for each frame. */
export class Pass {
  readonly object: Mesh<BufferGeometry, RawShaderMaterial>;
  /** What a click on it means. */
  subject: Picked = { kind: "geoset", index: 0 };
  /** Passes are sorted by the first of these numbers that differs. */
  order: number[] = [];
  private paint?: Paint;

  constructor(vertex: string, fragment: string, shared: Record<string, IUniform> = {}) {
    const material = program(vertex, fragment, { ...shared });
    material.blending = CustomBlending;
    // The canvas stays opaque.
    [material.blendSrcAlpha, material.blendDstAlpha] = [ZeroFactor, OneFactor];
    this.object = unculled(new Mesh(undefined, material));
  }

  setUp(geometry: BufferGeometry, paint: Paint): void {
    const { flags, ...uniforms } = paint;
    const { factors, cutoff } = FILTERS[flags.filterMode];
    const { material } = this.object;
    this.paint = paint;
    this.object.geometry = geometry;
    [material.blendSrc, material.blendDst] = factors;
    material.side = flags.twoSided ? DoubleSide : FrontSide;
    material.depthTest = !flags.noDepthTest;
    material.depthWrite = isSolid(flags) && !flags.noDepthSet;
    this.setUniforms({ ...uniforms, cutoff, solid: isSolid(flags), sphereMap: flags.sphereEnvMap });
  }

  /** Whether it is of a geoset that covers what is behind it, as against a glow or an emitter. */
  get isBody(): boolean {
    return this.subject.kind === "geoset" && FILTERS[this.paint?.flags.filterMode ?? "None"].rank <= FILTERS.Blend.rank;
  }

  setUniforms(values: Record<string, unknown>): void {
    for (const [name, value] of Object.entries(values))
      (this.object.material.uniforms[name] ??= { value }).value = value;
  }

  /** How much it shows at these texture coordinates: 1 if it covers what is behind, and at most 0.5 for a glow. */
  strengthAt(uv: Vector2): number {
    if (!this.paint) return 0;
    const { flags, diffuse, tint, uvMatrix } = this.paint;
    const { data, width, height } = diffuse.image;
    const { x, y } = diffuse.transformUv(uv.clone().applyMatrix3(uvMatrix));
    const texel = Math.min(Math.floor(y * height), height - 1) * width + Math.min(Math.floor(x * width), width - 1);
    const channel = (index: number) => (at(data ?? [], 4 * texel + index) / 255) * at(tint, index);
    if (isSolid(flags)) return Number(channel(3) >= FILTERS[flags.filterMode].cutoff);
    if (flags.filterMode === "Blend") return channel(3);
    return (channel(3) * Math.max(channel(0), channel(1), channel(2))) / 2;
  }
}

export function inOrder(one: Pass, other: Pass): number {
  return one.order.map((number, index) => number - at(other.order, index)).find((difference) => difference) ?? 0;
}
