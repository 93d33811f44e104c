// All dots in one draw call. Panning and zooming change no buffer.
import * as THREE from "three";

import type { Records } from "./records";

const vertexShader = `
  attribute vec3 colour;
  uniform float size;
  varying vec3 fill;
  void main() {
    fill = colour;
    gl_PointSize = size;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position.xy, 0.0, 1.0);
  }`;

// A dark rim sets a dot off from any ground. A small dot has no room for much of one.
const fragmentShader = `
  uniform float size;
  varying vec3 fill;
  void main() {
    float inside = (0.5 - length(gl_PointCoord - 0.5)) * size;
    float rim = (1.0 - smoothstep(0.8, 1.8, inside)) * clamp((size - 3.0) / 8.0, 0.0, 0.7);
    gl_FragColor = vec4(fill * (1.0 - rim), clamp(inside + 0.25, 0.0, 1.0));
  }`;

/** On the ground, where a tile has 128. */
const WIDTH = 96;
const MOST_PIXELS = 14;
const GOLDEN_TURN = 0.381966;

/** A type keeps its colour through edits. The commonest types get the most different ones. */
export class Palette {
  private readonly colours = new Map<string, THREE.Color>();

  of(id: string): THREE.Color {
    let colour = this.colours.get(id);
    if (!colour) {
      const place = this.colours.size;
      colour = new THREE.Color().setHSL(0.4 + place * GOLDEN_TURN, 0.85, [0.5, 0.64, 0.42][place % 3] ?? 0.5);
      this.colours.set(id, colour);
    }
    return colour;
  }
}

export class Dots {
  private readonly size = { value: 1 };
  private leastPixels = 0;
  readonly points = new THREE.Points(
    new THREE.BufferGeometry(),
    new THREE.ShaderMaterial({
      vertexShader,
      fragmentShader,
      uniforms: { size: this.size },
      transparent: true,
      depthTest: false,
    }),
  );

  constructor() {
    this.points.frustumCulled = false;
    this.points.renderOrder = 1;
  }

  setScale(pixelsPerUnit: number, pixelRatio: number): void {
    this.size.value = THREE.MathUtils.clamp(WIDTH * pixelsPerUnit, this.leastPixels, MOST_PIXELS) * pixelRatio;
  }

  show(records: Records, shown: Uint32Array, palette: Palette): void {
    // The few that a filter leaves must be easy to find.
    this.leastPixels = THREE.MathUtils.clamp(200 / Math.sqrt(shown.length), 3.5, 9);
    const colours = new Map(records.types.map((type) => [type, palette.of(type.id)]));
    const [position, colour] = [new Float32Array(3 * shown.length), new Float32Array(3 * shown.length)];
    shown.forEach((record, place) => {
      position[3 * place] = records.x(record);
      position[3 * place + 1] = records.y(record);
      const type = records.typeOf(record);
      if (type) colours.get(type)?.toArray(colour, 3 * place);
    });
    this.points.geometry.dispose();
    this.points.geometry = new THREE.BufferGeometry()
      .setAttribute("position", new THREE.BufferAttribute(position, 3))
      .setAttribute("colour", new THREE.BufferAttribute(colour, 3));
  }
}
