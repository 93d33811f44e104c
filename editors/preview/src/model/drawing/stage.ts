import { type Color, LineSegments, Mesh, type PerspectiveCamera, Scene, type WebGLRenderer } from "three";
import { newRenderer } from "../../shared/webgl";
import type { Settings } from "../settings";
import { Backdrop } from "./backdrop";
import type { Figure } from "./figure";
import { Outline } from "./outline";
import { flatColour, unculled } from "./programs";

export interface Staging {
  camera: PerspectiveCamera;
  settings: Settings;
  backdrop: Color;
  /** How far the model reaches from the origin, for sizing what is drawn around it. */
  reach: number;
  /** Indices of geosets. */
  outlined: readonly number[];
}

/** Draws a figure, with what WebGL adds to it. */
export class Stage {
  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene();
  private readonly backdrop = new Backdrop();
  private readonly outline = new Outline();
  private readonly wires = Object.assign(flatColour(0.85, 0.93, 1, 0.45), { wireframe: true });
  private readonly normals = flatColour(0.3, 0.85, 1, 0.8);

  constructor(redraw: () => void) {
    this.renderer = newRenderer({ antialias: true }, redraw);
    this.renderer.sortObjects = false;
  }

  get canvas(): HTMLCanvasElement {
    return this.renderer.domElement;
  }

  resize(width: number, height: number, pixelRatio: number): void {
    this.renderer.setDrawingBufferSize(width, height, pixelRatio);
  }

  draw(figure: Figure, { camera, settings, backdrop, reach, outlined }: Staging): void {
    const { scene } = this;
    this.backdrop.setUp(camera, backdrop, settings.on.has("grid") ? 2.5 * reach : 0);
    scene.clear().add(this.backdrop.object);
    for (const pass of figure.passes) scene.add(pass.object);
    for (const shape of figure.shownShapes()) {
      if (settings.on.has("wireframe")) scene.add(unculled(new Mesh(shape.geometry(), this.wires)));
      if (settings.on.has("normals")) scene.add(unculled(new LineSegments(shape.normals(reach / 40), this.normals)));
    }
    const geometries = outlined.flatMap((index) => figure.shape(index)?.geometry() ?? []);
    if (geometries.length) {
      this.outline.setUp(this.renderer, camera, geometries);
      scene.add(this.outline.object);
    }
    this.renderer.render(scene, camera);
  }
}
