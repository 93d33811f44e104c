// What the camera should have in view.
import { Box3, type Quaternion, Sphere, Vector3 } from "three";
import { at } from "../animation/arrays";
import { lengthOf, type Playhead } from "../animation/run";
import type { Settings } from "../settings";
import { partAt } from "../updates";
import type { Figure } from "./figure";
import type { Pass } from "./pass";

const POINTS_IN_A_PASS = 400;
const PARTS_OF_A_SEQUENCE = [0.1, 0.35, 0.6, 0.85];
/** How far glows and particles may widen the view, against the size of the body. */
const ROOM_FOR_EFFECTS = 1.25;

function somePoints({ object: { geometry } }: Pass): Vector3[] {
  const corners = geometry.index?.array ?? [];
  const count = Math.min(corners.length, geometry.drawRange.count);
  const step = Math.ceil(count / POINTS_IN_A_PASS);
  return Array.from({ length: Math.ceil(count / step) }, (_, index) =>
    new Vector3().fromBufferAttribute(geometry.getAttribute("position"), at(corners, index * step)),
  ).filter((point) => Number.isFinite(point.lengthSq()));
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
    for (const pass of figure.passes) (pass.order[0] === 0 ? body : effects).push(...somePoints(pass));
  }
  if (!body.length) return effects;
  const room = boundingSphere(body);
  room.radius *= ROOM_FOR_EFFECTS;
  return body.concat(effects.filter((point) => room.containsPoint(point)));
}
