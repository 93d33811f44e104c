import {
  type BufferGeometry,
  type Camera,
  Color,
  Mesh,
  Scene,
  Vector2,
  type WebGLRenderer,
  WebGLRenderTarget,
} from "three";
import { flatColour, unculled, wholeScreen } from "./programs";

export const HIGHLIGHT = "#ffb733";

const FRAGMENT = `
uniform sampler2D mask;
uniform vec2 width;
uniform vec3 colour;

void main() {
  vec2 here = spot * 0.5 + 0.5;
  float inside = texture(mask, here).r, around = 0.0;
  for (int turn = 0; turn < 8; turn++) {
    float angle = float(turn) * 0.7853982;
    around += texture(mask, here + width * vec2(cos(angle), sin(angle))).r;
  }
  pixel = vec4(colour, mix(min(around / 2.0, 1.0), 0.1, inside));
}
`;

/** A line round some geosets, which shows through whatever hides them. It leaves their own colours to be judged. */
export class Outline {
  private readonly mask = new WebGLRenderTarget(1, 1, { depthBuffer: false });
  private readonly white = flatColour(1, 1, 1, 1);
  private readonly width = new Vector2();
  readonly object = wholeScreen(FRAGMENT, {
    mask: { value: this.mask.texture },
    width: { value: this.width },
    colour: { value: new Color(HIGHLIGHT) },
  });

  setUp(renderer: WebGLRenderer, camera: Camera, geometries: BufferGeometry[]): void {
    const { x, y } = renderer.getDrawingBufferSize(new Vector2());
    this.mask.setSize(x, y);
    this.width.set(1 / x, 1 / y).multiplyScalar(2 * renderer.getPixelRatio());
    const scene = new Scene();
    for (const geometry of geometries) scene.add(unculled(new Mesh(geometry, this.white)));
    renderer.setRenderTarget(this.mask);
    renderer.render(scene, camera);
    renderer.setRenderTarget(null);
  }
}
