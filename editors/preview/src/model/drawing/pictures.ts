// The pixels that the page paints itself.
import { Color, MathUtils } from "three";
import type { FilterMode } from "../../scene";

export interface Picture {
  width: number;
  height: number;
  /** Rows from the top, of red, green, blue and straight alpha. */
  pixels: Uint8Array<ArrayBuffer>;
}

type Rgba = [number, number, number, number];

function plain(...colour: Rgba): Picture {
  return { width: 1, height: 1, pixels: new Uint8Array(colour.map((value) => Math.round(255 * value))) };
}

/** `paint` is given a strength that falls smoothly from 1 in the middle to 0 at the edge. */
function round(paint: (strength: number) => Rgba): Picture {
  const size = 64;
  const pixels = Array.from({ length: size * size }, (_, index) => {
    const [x, y] = [(index % size) + 0.5, Math.floor(index / size) + 0.5];
    const distance = Math.hypot(x - size / 2, y - size / 2) / (size / 2);
    return paint(1 - MathUtils.smoothstep(distance, 0, 0.95));
  });
  return { width: size, height: size, pixels: new Uint8Array(pixels.flat().map((value) => Math.round(255 * value))) };
}

export function teamPictures(colour: string): Record<"colour" | "glow", Picture> {
  const { r, g, b } = new Color(colour);
  const glow = round((strength) => [(r * strength ** 2) / 2, (g * strength ** 2) / 2, (b * strength ** 2) / 2, 1]);
  return { colour: plain(r, g, b, 1), glow };
}

const CLAY = plain(0.64, 0.63, 0.61, 1);
const HAZE = round((strength) => [1, 1, 1, 0.25 * strength * strength]);

/** For a texture that is missing. Each is chosen so that, in its filter mode, it hides little of the model. */
export const STAND_INS: Record<FilterMode, Picture> = {
  None: CLAY,
  Transparent: CLAY,
  Blend: plain(0.64, 0.63, 0.61, 0.7),
  Additive: HAZE,
  AddAlpha: HAZE,
  Modulate: plain(0.9, 0.9, 0.9, 1),
  Modulate2x: plain(0.55, 0.55, 0.55, 1),
};
export const PARTICLE_STAND_IN = round((strength) => [1, 1, 1, 0.6 * strength * strength]);
export const CUT_OUT_STAND_IN = round((strength) => [1, 1, 1, Math.min(1, 2 * strength)]);
export const FLAT_NORMALS = plain(0.5, 0.5, 1, 1);
export const MATT_ORM = plain(1, 0.7, 0, 0);
export const BLACK = plain(0, 0, 0, 1);
