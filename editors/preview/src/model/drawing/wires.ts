// Simple solids, as paths of points to be joined by lines.
import { Quaternion, Vector3 } from "three";
import type { CollisionShape, Vector } from "../../scene";

const AXES = [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)] as const;

function ring(centre: Vector3, axis: Vector3, radius: number, sides = 40): Vector3[] {
  const tilt = new Quaternion().setFromUnitVectors(AXES[2], axis);
  return Array.from({ length: sides + 1 }, (_, side) => {
    const angle = (2 * Math.PI * side) / sides;
    return new Vector3(Math.cos(angle), Math.sin(angle), 0).multiplyScalar(radius).applyQuaternion(tilt).add(centre);
  });
}

function joined(bottom: Vector3[], top: Vector3[]): Vector3[][] {
  return bottom.map((point, index) => [point, top[index] ?? point]);
}

export function box([left, front, bottom]: Vector, [right, back, top]: Vector): Vector3[][] {
  const level = (z: number) => [
    new Vector3(left, front, z),
    new Vector3(right, front, z),
    new Vector3(right, back, z),
    new Vector3(left, back, z),
    new Vector3(left, front, z),
  ];
  return [level(bottom), level(top), ...joined(level(bottom), level(top))];
}

export function collisionWires({ type, points, radius }: CollisionShape): Vector3[][] {
  if (type === "Box" || type === "Plane") return box(...points);
  const [bottom, top] = [new Vector3(...points[0]), new Vector3(...points[1])];
  if (type === "Sphere") return AXES.map((axis) => ring(bottom, axis, radius));
  const axis = top.equals(bottom) ? AXES[2] : top.clone().sub(bottom).normalize();
  const sides = joined(ring(bottom, axis, radius, 4), ring(top, axis, radius, 4));
  return [ring(bottom, axis, radius), ring(top, axis, radius), ...sides];
}

/** What a camera sees, as far as its target. */
export function cone(position: Vector3, target: Vector3, fieldOfView: number): Vector3[][] {
  const sight = target.clone().sub(position);
  const radius = sight.length() * Math.tan(Math.min(fieldOfView, 3) / 2);
  const axis = sight.lengthSq() ? sight.normalize() : AXES[2];
  return [ring(target, axis, radius), ...ring(target, axis, radius, 4).map((corner) => [position, corner])];
}

export function tripod(origin: Vector3, rotation: Quaternion, length: number): Vector3[][] {
  return AXES.map((axis) => [origin, axis.clone().applyQuaternion(rotation).multiplyScalar(length).add(origin)]);
}
