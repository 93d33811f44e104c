import { MathUtils, PerspectiveCamera, Sphere, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Camera } from "../../scene";
import { type Moment, sample, sampleNumber } from "../animation/tracks";
import { boundingSphere } from "./framing";

const FIELD_OF_VIEW = 35;
/** From in front of the model, a little to its right and above. */
const FIRST_DIRECTION = new Vector3(1, -0.55, 0.42);
/** Models for the interface are a small fraction of a unit across. */
const NEAREST = 0.005;
const MARGIN = 1.18;
/** mdx-m3-viewer takes this share of a camera's `FieldOfView` as the height of its picture. */
const HEIGHT_OF_FIELD = 0.75;

export function aimOf(camera: Camera, moment: Moment): { position: Vector3; target: Vector3 } {
  return {
    position: new Vector3().fromArray(sample(camera.translation, moment)).add(new Vector3(...camera.position)),
    target: new Vector3().fromArray(sample(camera.targetTranslation, moment)).add(new Vector3(...camera.target)),
  };
}

/** The camera, and the ways to move it. */
export class Viewpoint {
  readonly camera = new PerspectiveCamera(FIELD_OF_VIEW);
  readonly controls: OrbitControls;
  /** The index of the model's camera that it looks through. */
  through: number | null = null;
  /** Whether the user has moved it since it was last framed. */
  moved = false;
  private points: Vector3[] = [];
  private framed = new Sphere(new Vector3(), 100);
  private placing = false;

  constructor(surface: HTMLElement, onMove: () => void) {
    this.camera.up.set(0, 0, 1);
    this.camera.position.copy(FIRST_DIRECTION).setLength(400);
    this.controls = new OrbitControls(this.camera, surface);
    Object.assign(this.controls, { zoomToCursor: true, minDistance: NEAREST, maxDistance: 1e6 });
    this.controls.addEventListener("change", () => {
      if (this.placing) return;
      this.moved = true;
      this.through = null;
      onMove();
    });
  }

  /** How far what was framed reaches from the origin. */
  get reach(): number {
    return Math.max(this.framed.center.length() + this.framed.radius, NEAREST);
  }

  /** Comes as near as it can with all the points in view, from the direction that it has. */
  frame(points = this.points): void {
    const { camera } = this;
    this.through = null;
    this.moved = false;
    if (!points.length) return;
    this.points = points;
    this.framed = boundingSphere(points);
    const toCamera = camera.quaternion.clone().invert();
    const seen = points.map((point) => point.clone().applyQuaternion(toCamera));
    const middle = boundingSphere(seen).center;
    const slope = Math.tan(MathUtils.degToRad(FIELD_OF_VIEW / 2)) / MARGIN;
    const distance = seen.reduce((least, point) => {
      const { x, y, z } = point.sub(middle);
      return Math.max(least, z + Math.max(Math.abs(x) / camera.aspect, Math.abs(y)) / slope);
    }, NEAREST);
    const position = new Vector3(0, 0, distance).add(middle).applyQuaternion(camera.quaternion);
    this.place(position, middle.applyQuaternion(camera.quaternion));
  }

  /** Readies the camera for a frame. It shifts the picture left by a share of its width. */
  settle(own: Camera | undefined, moment: Moment, shift: number): void {
    const { camera } = this;
    if (own) {
      const { position, target } = aimOf(own, moment);
      this.place(position, target);
      camera.rotateZ(sampleNumber(own.roll, moment));
    }
    const distance = this.controls.getDistance();
    const field = MathUtils.radToDeg(HEIGHT_OF_FIELD * (own?.fieldOfView ?? 0));
    const clips = own !== undefined && own.near > 0 && own.far > own.near;
    camera.fov = field > 0 ? Math.min(field, 170) : FIELD_OF_VIEW;
    camera.near = clips ? own.near : distance / 100;
    camera.far = clips ? own.far : 20 * (distance + this.reach);
    camera.setViewOffset(camera.aspect, 1, shift * camera.aspect, 0, camera.aspect, 1);
    camera.updateMatrixWorld();
  }

  private place(position: Vector3, target: Vector3): void {
    this.camera.position.copy(position);
    this.controls.target.copy(target);
    this.placing = true;
    this.controls.update();
    this.placing = false;
  }
}
