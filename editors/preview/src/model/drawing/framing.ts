// What the camera should have in view.
import { Box3, type BufferAttribute, type Quaternion, Sphere, Triangle, Vector2, Vector3 } from "three";
import { at } from "../../shared/arrays";
import { lengthOf, type Playhead } from "../animation/run";
import type { Settings } from "../settings";
import { partAt } from "../updates";
import type { Figure } from "./figure";
import type { Pass } from "./pass";

const POINTS_IN_A_FRAME = 3000;
const PARTS_OF_A_SEQUENCE = [0.1, 0.35, 0.6, 0.85];
const FAINTEST = 0.04;
/** How far glows and particles may widen the view, against the size of the body. */
const ROOM_FOR_EFFECTS = 1.25;

/** Weights for the corners of a triangle: by turns a corner itself, and points spread evenly inside. */
function weights(index: number): Vector3 {
  if (index % 2) return new Vector3().setComponent(index % 3, 1);
  const [across, along] = [(index * 0.7548777) % 1, Math.sqrt((index * 0.5698403) % 1)];
  return new Vector3(1 - along, along * across, along * (1 - across));
}

/** Only where the texture shows something, since a small flame may be painted on a large plane. */
function somePoints(pass: Pass, count: number): Vector3[] {
  const { index, drawRange, attributes } = pass.object.geometry;
  const corners = index?.array ?? [];
  const triangles = Math.min(corners.length, drawRange.count) / 3;
  const points = [];
  for (let each = 0; each < count && triangles; each++) {
    const first = 3 * Math.floor((each * triangles) / count);
    const triangle = [at(corners, first), at(corners, first + 1), at(corners, first + 2), weights(each)] as const;
    const uv = Triangle.getInterpolatedAttribute(attributes.uv as BufferAttribute, ...triangle, new Vector2());
    const point = Triangle.getInterpolatedAttribute(attributes.position as BufferAttribute, ...triangle, new Vector3());
    if (pass.strengthAt(uv) > FAINTEST && Number.isFinite(point.lengthSq())) points.push(point);
  }
  return points;
}

export function boundingSphere(points: Vector3[]): Sphere {
  return new Box3().setFromPoints(points).getBoundingSphere(new Sphere());
}

/** Points on what shows in the course of a sequence. Extents are too often wrong to go by. It moves the figure. */
export function pointsToFrame(figure: Figure, playhead: Playhead, camera: Quaternion, settings: Settings): Vector3[] {
  const length = lengthOf(partAt(figure.scene.sequences, playhead.sequence));
  const body: Vector3[] = [];
  const effects: Vector3[] = [];
  for (const elapsed of [...PARTS_OF_A_SEQUENCE.map((part) => part * length), playhead.elapsed]) {
    figure.moveTo({ ...playhead, elapsed }, camera, settings);
    const count = Math.ceil(POINTS_IN_A_FRAME / figure.passes.length);
    for (const pass of figure.passes) (pass.isBody ? body : effects).push(...somePoints(pass, count));
  }
  if (!body.length) return effects;
  const room = boundingSphere(body);
  room.radius *= ROOM_FOR_EFFECTS;
  return body.concat(effects.filter((point) => room.containsPoint(point)));
}
