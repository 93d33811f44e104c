import type { Quaternion } from "three";
import type { Geoset, Mesh, Particles, Ribbon, SceneNode, SceneUpdate } from "../../scene";
import { Animator } from "../animation/animator";
import type { Playhead } from "../animation/run";
import type { Pose } from "../animation/skeleton";
import { sample, sampleNumber } from "../animation/tracks";
import type { Settings } from "../settings";
import { EMPTY_SCENE, partAt, updated } from "../updates";
import { QuadBuffer, Shape } from "./geometry";
import { Lights } from "./lights";
import { BARE_LAYER, Paints } from "./paints";
import { FILTERS, inOrder, isSolid, Pass } from "./pass";
import { Pool } from "./pool";
import { CLASSIC_FRAGMENT, HD_FRAGMENT, MESH_VERTEX, QUAD_FRAGMENT, QUAD_VERTEX } from "./shaders";
import { Textures } from "./textures";

/** Within a priority plane, emitters come after the geosets of every filter mode. */
const EMITTER_RANK = 4;
const ONE_CELL = { rows: 1, columns: 1 };

/** The model itself: its scene, and the passes that draw it at one moment. */
export class Figure {
  scene = EMPTY_SCENE;
  /** In the order of drawing. */
  passes: Pass[] = [];
  readonly textures = new Textures();
  private readonly animator = new Animator();
  private readonly lights = new Lights();
  private readonly shapes = new Map<Mesh, Shape>();
  private readonly pools = {
    classic: new Pool(() => new Pass(MESH_VERTEX, CLASSIC_FRAGMENT, this.lights.uniforms)),
    hd: new Pool(() => new Pass(MESH_VERTEX, HD_FRAGMENT, this.lights.uniforms)),
    quads: new Pool(() => new Pass(QUAD_VERTEX, QUAD_FRAGMENT)),
    buffers: new Pool(() => new QuadBuffer()),
  };

  get pose(): Pose {
    return this.animator.pose;
  }

  update(update: SceneUpdate): void {
    this.scene = updated(this.scene, update);
    this.textures.keepOnly(this.scene.textures);
    const kept = new Set(this.scene.meshes);
    for (const [mesh, shape] of this.shapes) {
      if (kept.has(mesh)) continue;
      shape.dispose();
      this.shapes.delete(mesh);
    }
  }

  /** A geoset's mesh in the present pose, whether or not it shows. */
  shape(geoset: number): Shape | undefined {
    const mesh = this.scene.meshes[geoset];
    if (!mesh) return undefined;
    const shape = this.shapes.get(mesh) ?? new Shape(mesh);
    this.shapes.set(mesh, shape);
    return shape.moveTo(this.pose);
  }

  /** The shapes of the geosets that show. */
  shownShapes(): Shape[] {
    const geosets = this.passes.flatMap(({ subject }) => (subject.kind === "geoset" ? subject.index : []));
    return [...new Set(geosets)].flatMap((index) => this.shape(index) ?? []);
  }

  moveTo(playhead: Playhead, camera: Quaternion, settings: Settings): void {
    this.animator.moveTo(this.scene, playhead, camera);
    this.lights.moveTo(this.pose);
    this.textures.setTeam(settings.team);
    for (const pool of Object.values(this.pools)) pool.takeBack();
    this.passes = [];
    const paints = new Paints(this.scene, this.textures, this.pose.moment, settings.on.has("lighting"));
    this.scene.geosets.forEach((geoset, index) => {
      if (settings.shows(geoset, index)) this.addGeoset(geoset, index, paints);
    });
    if (settings.on.has("effects")) {
      this.scene.nodes.forEach((node, index) => {
        if (node.particles) this.addParticles(node, node.particles, index, paints);
        if (node.ribbon) this.addRibbon(node, node.ribbon, index, paints);
      });
    }
    this.passes.sort(inOrder);
  }

  private material(index: number | null) {
    const { layers = [], priorityPlane = 0 } = partAt(this.scene.materials, index) ?? {};
    return { layers: layers.length ? layers : [BARE_LAYER], priorityPlane };
  }

  private addGeoset(geoset: Geoset, index: number, paints: Paints): void {
    const { layers, priorityPlane } = this.material(geoset.material);
    const [colour, alpha] = [sample(geoset.colour, this.pose.moment), sampleNumber(geoset.alpha, this.pose.moment)];
    // A material's layers stay in their order: those under a solid one go with it, and the rest share one rank.
    const lastSolid = layers.findLastIndex(isSolid);
    const { rank } = FILTERS[layers[0]?.filterMode ?? "None"];
    layers.forEach((layer, position) => {
      const paint = paints.ofLayer(layer, colour, alpha);
      const shape = paint && this.shape(index);
      if (!shape) return;
      const pass = this.pools[layer.hd ? "hd" : "classic"].take();
      pass.setUp(shape.geometry(layer.uvSet), paint);
      if (layer.hd) pass.setUniforms({ ...paints.hdUniforms(layer, layer.hd), hasTangents: shape.hasTangents });
      this.add(pass, "geoset", index, position <= lastSolid ? [0, priorityPlane, 0] : [1, priorityPlane, rank]);
    });
  }

  private addParticles(node: SceneNode, emitter: Particles, index: number, paints: Paints): void {
    const hasCells = paints.pictureOf(emitter) && !emitter.team;
    const quads = this.animator.particles(node, emitter, hasCells ? emitter : ONE_CELL);
    if (!quads.count) return;
    const pass = this.pools.quads.take();
    pass.setUp(this.pools.buffers.take().filled(quads), paints.ofParticles(emitter));
    this.add(pass, "node", index, [1, emitter.priorityPlane, EMITTER_RANK]);
  }

  private addRibbon(node: SceneNode, ribbon: Ribbon, index: number, paints: Paints): void {
    const quads = this.animator.ribbon(node, ribbon);
    if (!quads.count) return;
    const geometry = this.pools.buffers.take().filled(quads);
    const { layers, priorityPlane } = this.material(ribbon.material);
    for (const layer of layers) {
      const paint = paints.ofLayer({ ...layer, twoSided: true });
      if (!paint) continue;
      const pass = this.pools.quads.take();
      pass.setUp(geometry, paint);
      this.add(pass, "node", index, [1, priorityPlane, EMITTER_RANK]);
    }
  }

  private add(pass: Pass, kind: "geoset" | "node", index: number, order: number[]): void {
    pass.subject = { kind, index };
    pass.order = order;
    this.passes.push(pass);
  }
}
