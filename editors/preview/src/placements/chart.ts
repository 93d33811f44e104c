// The canvas of the map, with its camera.
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

import { element } from "../shared/dom";
import { newRenderer, pngOf } from "../shared/webgl";
import { Dots } from "./dots";
import { GroundPicture } from "./ground";
import type { Area, Ground } from "./messages";

const MARGIN_PIXELS = 16;
const LEAST_FRAMED = 1024;

export class Chart {
  readonly root = element("div", { className: "viewport", tabIndex: 0, role: "application", ariaLabel: "The map" });
  readonly dots = new Dots();
  readonly controls: OrbitControls;
  showsMinimap = true;
  private readonly renderer: THREE.WebGLRenderer;
  private readonly scene = new THREE.Scene().add(this.dots.points);
  /** Its frustum is in pixels, so its zoom is the pixels for each unit of the map. */
  private readonly camera = new THREE.OrthographicCamera();
  private size = { width: 0, height: 0, ratio: 0 };
  private ground?: GroundPicture;
  /** What stays framed at any size, until the camera is moved. */
  private framed: Area | null = null;

  constructor(redraw: () => void) {
    this.renderer = newRenderer({ alpha: true }, redraw);
    this.root.append(this.renderer.domElement);
    this.renderer.outputColorSpace = THREE.LinearSRGBColorSpace;
    this.camera.position.z = 1;
    this.controls = Object.assign(new OrbitControls(this.camera, this.root), {
      enableRotate: false,
      zoomToCursor: true,
      zoomSpeed: 3,
      keyPanSpeed: 40,
      maxZoom: 8,
      mouseButtons: { LEFT: THREE.MOUSE.PAN, MIDDLE: THREE.MOUSE.PAN, RIGHT: THREE.MOUSE.PAN },
      touches: { ONE: THREE.TOUCH.PAN, TWO: THREE.TOUCH.DOLLY_PAN },
    });
    this.controls.listenToKeyEvents(this.root);
    this.controls.addEventListener("change", () => {
      this.framed = null;
      redraw();
    });
  }

  get pixelsPerUnit(): number {
    return this.camera.zoom;
  }

  get hasMinimap(): boolean {
    return this.ground?.minimap !== undefined;
  }

  setGround(ground: Ground): void {
    this.ground?.dispose();
    this.ground = new GroundPicture(ground);
    this.scene.add(this.ground.group);
  }

  frame(area: Area): void {
    const fit = (pixels: number, units: number) =>
      Math.max(pixels - 2 * MARGIN_PIXELS, 1) / Math.max(units, LEAST_FRAMED);
    const { clientWidth, clientHeight } = this.root;
    this.camera.zoom = Math.min(fit(clientWidth, area.east - area.west), fit(clientHeight, area.north - area.south));
    this.centreOn((area.west + area.east) / 2, (area.south + area.north) / 2);
    this.framed = area;
  }

  bringIntoView(x: number, y: number): void {
    const [left, top] = this.toScreen(x, y);
    if (left < 0 || left > this.root.clientWidth || top < 0 || top > this.root.clientHeight) this.centreOn(x, y);
  }

  toScreen(x: number, y: number): [number, number] {
    const [{ position, zoom }, { clientWidth, clientHeight }] = [this.camera, this.root];
    return [clientWidth / 2 + (x - position.x) * zoom, clientHeight / 2 - (y - position.y) * zoom];
  }

  toMap(left: number, top: number): [number, number] {
    const [{ position, zoom }, { clientWidth, clientHeight }] = [this.camera, this.root];
    return [position.x + (left - clientWidth / 2) / zoom, position.y - (top - clientHeight / 2) / zoom];
  }

  draw(): void {
    this.fitCanvas();
    this.dots.setScale(this.camera.zoom, this.size.ratio);
    if (this.ground?.minimap) this.ground.minimap.visible = this.showsMinimap;
    this.renderer.render(this.scene, this.camera);
  }

  picture(): Promise<Blob> {
    this.draw();
    return pngOf(this.renderer.domElement);
  }

  private centreOn(x: number, y: number): void {
    this.camera.position.set(x, y, 1);
    this.controls.target.set(x, y, 0);
    this.camera.updateProjectionMatrix();
    this.controls.update();
  }

  private fitCanvas(): void {
    const [width, height, ratio] = [this.root.clientWidth, this.root.clientHeight, devicePixelRatio];
    if (width === this.size.width && height === this.size.height && ratio === this.size.ratio) return;
    this.size = { width, height, ratio };
    this.renderer.setDrawingBufferSize(width, height, ratio);
    Object.assign(this.camera, { left: -width / 2, right: width / 2, top: height / 2, bottom: -height / 2 });
    this.camera.updateProjectionMatrix();
    if (this.framed) this.frame(this.framed);
  }
}
