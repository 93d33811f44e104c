import { Color, Matrix4, type PerspectiveCamera } from "three";
import { wholeScreen } from "./programs";

const FRAGMENT = `
uniform vec3 colour;
uniform mat4 toWorld;
uniform float gridReach;

// How much of this pixel lies on lines this far apart. They fade before they crowd.
float lines(vec2 ground, vec2 perPixel, float apart) {
  vec2 pixelsAway = abs(fract(ground / apart - 0.5) - 0.5) * apart / perPixel;
  vec2 cover = (1.0 - min(pixelsAway, 1.0)) * smoothstep(2.0, 12.0, apart / perPixel);
  return max(cover.x, cover.y);
}

void main() {
  vec3 shown = colour + 0.075 * exp(-1.3 * dot(spot, spot)) - 0.012;
  if (gridReach > 0.0) {
    vec4 near = toWorld * vec4(spot, 0, 1);
    vec3 ray = near.xyz / near.w;
    float steps = -cameraPosition.z / ray.z;
    vec2 ground = cameraPosition.xy + ray.xy * steps, perPixel = fwidth(ground) + 1e-6;
    if (steps > 0.0) {
      float fade = 1.0 - smoothstep(0.2 * gridReach, gridReach, length(ground));
      float grid = max(0.05 * lines(ground, perPixel, 16.0), 0.15 * lines(ground, perPixel, 128.0));
      vec2 axes = (1.0 - min(abs(ground.yx) / perPixel.yx / 1.3, 1.0)) * step(0.0, ground);
      axes *= 1.0 - smoothstep(0.0, 0.45 * gridReach, length(ground));
      shown = mix(shown, vec3(1), fade * grid);
      shown = mix(shown, vec3(0.95, 0.36, 0.38), 0.7 * fade * axes.x);
      shown = mix(shown, vec3(0.45, 0.82, 0.4), 0.6 * fade * axes.y);
    }
  }
  // A little noise keeps so soft a gradient from showing bands.
  float noise = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
  pixel = vec4(shown + noise / 255.0, 1);
}
`;

/** The light behind the model, and the ground's grid, whose strong lines are a terrain tile apart. */
export class Backdrop {
  private readonly uniforms = {
    colour: { value: new Color() },
    toWorld: { value: new Matrix4() },
    gridReach: { value: 0 },
  };
  readonly object = wholeScreen(FRAGMENT, this.uniforms);

  /** A `gridReach` of 0 shows no grid. */
  setUp(camera: PerspectiveCamera, colour: Color, gridReach: number): void {
    this.uniforms.colour.value = colour;
    this.uniforms.toWorld.value.extractRotation(camera.matrixWorld).multiply(camera.projectionMatrixInverse);
    this.uniforms.gridReach.value = gridReach;
  }
}
