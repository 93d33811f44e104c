import { Quaternion } from "three";
import type { Particles, Ribbon, Scene, SceneNode } from "../../scene";
import { partAt } from "../updates";
import { Births } from "./births";
import { particleQuads } from "./particles";
import type { Quads, Sheet } from "./quads";
import { ribbonQuads } from "./ribbons";
import { type Playhead, Run } from "./run";
import { Pose, Skeleton } from "./skeleton";

/** The moving parts of a scene at one moment. What it keeps from frame to frame saves time, and changes nothing. */
export class Animator {
  private run = new Run(new Skeleton([]), undefined, { sequence: null, elapsed: 0, clockLead: 0 }, new Quaternion());
  private readonly births = new Map<SceneNode, Births>();
  private readonly camera = new Quaternion();
  private elapsed = 0;
  private emitterCount = 0;
  private billboards = { any: false, overEmitters: false };
  /** It stays the same object for as long as no node moves. */
  pose = this.run.pose(0);

  moveTo(scene: Scene, playhead: Playhead, camera: Quaternion): void {
    const before = this.run;
    const skeleton = before.skeleton.nodes === scene.nodes ? before.skeleton : this.skeletonOf(scene.nodes);
    const sequence = partAt(scene.sequences, playhead.sequence);
    const turned = !camera.equals(this.camera);
    this.camera.copy(camera);
    const sameRun =
      skeleton === before.skeleton &&
      sequence === before.sequence &&
      playhead.sequence === before.playhead.sequence &&
      playhead.clockLead === before.playhead.clockLead &&
      !(turned && this.billboards.overEmitters);
    if (!sameRun) {
      this.run = new Run(skeleton, sequence, playhead, camera.clone());
      this.births.clear();
    }
    this.run.poses.nextFrame();
    if (!sameRun || playhead.elapsed !== this.elapsed || (turned && this.billboards.any)) {
      this.pose = new Pose(skeleton, this.run.moment(playhead.elapsed), camera.clone());
    }
    this.elapsed = playhead.elapsed;
  }

  particles(node: SceneNode, emitter: Particles, sheet: Sheet): Quads {
    const births = this.births.get(node) ?? new Births(node, emitter, this.run, this.emitterCount);
    this.births.set(node, births);
    const alive = births.aliveAt(this.elapsed);
    return particleQuads(emitter, this.pose.joint(node), alive, this.elapsed, this.camera, sheet);
  }

  ribbon(node: SceneNode, ribbon: Ribbon): Quads {
    return ribbonQuads(node, ribbon, this.run, this.elapsed);
  }

  private skeletonOf(nodes: SceneNode[]): Skeleton {
    const skeleton = new Skeleton(nodes);
    this.emitterCount = nodes.filter((node) => node.particles).length;
    this.billboards = {
      any: nodes.some((node) => node.billboard),
      overEmitters: nodes.some((node) => (node.particles ?? node.ribbon) && skeleton.followsCamera(node)),
    };
    return skeleton;
  }
}
