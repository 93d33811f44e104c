import { type Camera, Raycaster, type Vector2 } from "three";
import type { Pick } from "../../scene";
import type { Figure } from "./figure";
import type { Sketch } from "./sketch";

const REACH_PIXELS = 9;
/** Surfaces that show more than this hide what is behind them from a click. */
const COVERING = 0.5;
const FAINTEST = 0.01;

function nearest<Item>(items: Item[], distance: (item: Item) => number, limit = Infinity): Item | undefined {
  return items.filter((item) => distance(item) < limit).sort((one, other) => distance(one) - distance(other))[0];
}

/** The marked node whose dot is at this pixel. */
export function pickNode({ scene, pose }: Figure, sketch: Sketch, marked: number[], pixel: Vector2): Pick | undefined {
  const distance = (index: number) => {
    const node = scene.nodes[index];
    return (node && sketch.onScreen(pose.place(node))?.distanceTo(pixel)) ?? Infinity;
  };
  const index = nearest(marked, distance, REACH_PIXELS);
  return index === undefined ? undefined : { kind: "node", index };
}

/**
 * What shows at a spot, which goes from -1 to 1 on both axes. A click passes through holes in a texture, and through
 * glows and particles if there is something solid behind them.
 */
export function pickSurface(figure: Figure, camera: Camera, spot: Vector2, wantsVertex: boolean): Pick | undefined {
  const raycaster = new Raycaster();
  raycaster.setFromCamera(spot, camera);
  const hits = figure.passes
    .filter((pass) => !wantsVertex || pass.subject.kind === "geoset")
    .flatMap((pass) => {
      pass.object.geometry.computeBoundingSphere();
      return raycaster.intersectObject(pass.object).map((hit) => {
        return { ...hit, subject: pass.subject, strength: hit.uv ? pass.strengthAt(hit.uv) : 0 };
      });
    });
  const covering = hits.filter(({ strength }) => strength > COVERING);
  const hit = nearest(covering, ({ distance }) => distance) ?? nearest(hits, ({ strength }) => -strength, -FAINTEST);
  if (!hit?.face || !wantsVertex) return hit?.subject;
  const { index } = hit.subject;
  const shape = figure.shape(index);
  const vertex =
    shape && nearest([hit.face.a, hit.face.b, hit.face.c], (each) => shape.vertex(each).distanceTo(hit.point));
  return vertex === undefined ? undefined : { kind: "vertex", index, vertex };
}
