// What living particles look like.
import { MathUtils, type Quaternion, Vector3 } from "three";
import type { Cells, Particles } from "../../scene";
import { at } from "../../shared/arrays";
import { lifeOf, type Particle } from "./births";
import { Quads, type Sheet } from "./quads";
import type { Joint } from "./skeleton";

function cellAt([first, last, repeats]: Cells, part: number): number {
  const count = Math.abs(last - first) + 1;
  return first + Math.sign(last - first) * (Math.floor(count * Math.max(repeats, 1) * part) % count);
}

function looksAt(emitter: Particles, partOfLife: number) {
  const { middle, colours, alphas, sizes } = emitter;
  const stage = partOfLife < middle ? 0 : 1;
  const part = stage === 0 ? partOfLife / middle : (partOfLife - middle) / (1 - middle);
  const mixed = (from: number, to: number) => MathUtils.lerp(from, to, part);
  const [from, to] = stage === 0 ? colours : [colours[1], colours[2]];
  return {
    colour: [
      mixed(from[0], to[0]),
      mixed(from[1], to[1]),
      mixed(from[2], to[2]),
      mixed(alphas[stage], at(alphas, stage + 1)),
    ],
    size: mixed(sizes[stage], at(sizes, stage + 1)),
    headCell: cellAt(emitter.headCells[stage], part),
    tailCell: cellAt(emitter.tailCells[stage], part),
  };
}

/** The node's scaling moves particles but does not size them: real models scale one axis to 0, to make a flat spray. */
function flown(emitter: Particles, joint: Joint, particle: Particle, elapsed: number) {
  const seconds = (elapsed - particle.born) / 1000;
  const place = particle.origin.clone().addScaledVector(particle.velocity, seconds);
  place.z -= (particle.gravity * seconds * seconds) / 2;
  const velocity = particle.velocity.clone();
  velocity.z -= particle.gravity * seconds;
  if (emitter.modelSpace) velocity.add(place).applyMatrix4(joint.matrix).sub(place.applyMatrix4(joint.matrix));
  return { place, velocity, partOfLife: (1000 * seconds) / lifeOf(emitter) };
}

const CORNERS = [new Vector3(), new Vector3(), new Vector3(), new Vector3()] as const;

/** The corners of a quad from `left` to `right`, which reaches `up` times `size` to each side of that line. */
function strip(left: Vector3, right: Vector3, up: Vector3, size: number): readonly Vector3[] {
  CORNERS[0].copy(left).addScaledVector(up, size);
  CORNERS[1].copy(left).addScaledVector(up, -size);
  CORNERS[2].copy(right).addScaledVector(up, -size);
  CORNERS[3].copy(right).addScaledVector(up, size);
  return CORNERS;
}

export function particleQuads(
  emitter: Particles,
  joint: Joint,
  particles: Particle[],
  elapsed: number,
  camera: Quaternion,
  sheet: Sheet,
): Quads {
  const right = new Vector3(1, 0, 0).applyQuaternion(camera);
  const up = new Vector3(0, 1, 0).applyQuaternion(camera);
  const toCamera = new Vector3(0, 0, 1).applyQuaternion(camera);
  const [from, to, across] = [new Vector3(), new Vector3(), new Vector3()];
  const states = particles.map((particle) => flown(emitter, joint, particle, elapsed));
  if (emitter.sortFarFirst) states.sort((one, other) => one.place.dot(toCamera) - other.place.dot(toCamera));

  const quads = new Quads(sheet);
  for (const { place, velocity, partOfLife } of states) {
    const { colour, size, headCell, tailCell } = looksAt(emitter, partOfLife);
    if (emitter.head) {
      if (emitter.xyQuad) {
        const heading = Math.atan2(velocity.y, velocity.x);
        up.set(Math.cos(heading), Math.sin(heading), 0);
        right.set(up.y, -up.x, 0);
      }
      from.copy(place).addScaledVector(right, -size);
      to.copy(place).addScaledVector(right, size);
      quads.add(strip(from, to, up, size), colour, headCell);
    }
    if (emitter.tail) {
      to.copy(place).addScaledVector(velocity, -emitter.tailLength);
      across.crossVectors(velocity, toCamera).normalize();
      quads.add(strip(place, to, across, size), colour, tailCell);
    }
  }
  return quads;
}
