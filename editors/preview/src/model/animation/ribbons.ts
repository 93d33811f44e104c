import { MathUtils, Vector3 } from "three";
import type { Ribbon, SceneNode } from "../../scene";
import { lifeOf } from "./births";
import { Quads } from "./quads";
import type { Run } from "./run";
import { sample, sampleNumber } from "./tracks";

const MOST_EDGES = 250;

/** When the edges were laid down, newest first. The first is at the emitter, and the last is about to go. */
function edgeTimes(ribbon: Ribbon, elapsed: number): number[] {
  const life = lifeOf(ribbon);
  const rate = MathUtils.clamp(ribbon.emissionRate / 1000, 0, MOST_EDGES / life);
  if (life === 0 || rate === 0) return [];
  const times = [elapsed];
  for (let edge = Math.floor(elapsed * rate); edge / rate > elapsed - life; edge--) times.push(edge / rate);
  return [...times, elapsed - life];
}

function edgeAt(node: SceneNode, ribbon: Ribbon, run: Run, born: number, age: number) {
  const pose = run.pose(born);
  if (!run.isPlayingAt(born) || sampleNumber(node.visibility, pose.moment) <= 0) return null;
  const end = (height: number) => {
    const point = new Vector3(0, height, 0).add(new Vector3(...node.pivot)).applyMatrix4(pose.joint(node).matrix);
    return point.setZ(point.z - (ribbon.gravity * (age / 1000) ** 2) / 2);
  };
  return {
    above: end(sampleNumber(ribbon.heightAbove, pose.moment)),
    below: end(-sampleNumber(ribbon.heightBelow, pose.moment)),
    partOfLife: age / lifeOf(ribbon),
  };
}

export function ribbonQuads(node: SceneNode, ribbon: Ribbon, run: Run, elapsed: number): Quads {
  const moment = run.moment(elapsed);
  const colour = [...sample(ribbon.colour, moment), sampleNumber(ribbon.alpha, moment)];
  const cell = sampleNumber(ribbon.cell, moment);
  const edges = edgeTimes(ribbon, elapsed).map((born) => edgeAt(node, ribbon, run, born, elapsed - born));
  const quads = new Quads(ribbon);
  edges.forEach((newer, index) => {
    const older = edges[index + 1];
    if (!newer || !older) return;
    quads.add([newer.above, newer.below, older.below, older.above], colour, cell, newer.partOfLife, older.partOfLife);
  });
  return quads;
}
