// What is sketched over the model: its overlays, and the parts that the cursor is on.
import { Vector3 } from "three";
import type { Extent, Focus, SceneNode } from "../../scene";
import { uints } from "../../shared/arrays";
import type { Pose } from "../animation/skeleton";
import type { Settings, Switch } from "../settings";
import { partAt } from "../updates";
import type { Figure } from "./figure";
import { HIGHLIGHT } from "./outline";
import type { Sketch } from "./sketch";
import { aimOf } from "./viewpoint";
import { box, collisionWires, cone, tripod } from "./wires";

const COLOURS = {
  skeleton: "#8fd0ff",
  attachments: "#8ff0a4",
  emitters: "#ff9de2",
  collision: "#5fe8dc",
  extents: "#c8b5ff",
} satisfies Partial<Record<Switch, string>>;
const AXIS_COLOURS = ["#f25c61", "#73d166", "#5c9dff"];
const MOST_LABELS = 6;

function overlayOf({ kind }: SceneNode): keyof typeof COLOURS {
  if (kind === "Bone" || kind === "Helper") return "skeleton";
  if (kind === "Attachment") return "attachments";
  return kind === "CollisionShape" ? "collision" : "emitters";
}

/** The indices of the nodes that have a dot, which can be clicked. */
export function markedNodes(nodes: readonly SceneNode[], settings: Settings, focus: Focus | null): number[] {
  const overlaid = nodes.flatMap((node, index) => (settings.on.has(overlayOf(node)) ? index : []));
  return [...(focus?.nodes ?? []), ...overlaid];
}

/** A collision shape's outline, or else the line to the parent of a bone. */
function wiresOf(node: SceneNode, pose: Pose): Vector3[][] {
  const { matrix } = pose.joint(node);
  if (node.shape) return collisionWires(node.shape).map((path) => path.map((point) => point.applyMatrix4(matrix)));
  const parent = pose.skeleton.node(node.parent);
  return parent && overlayOf(node) === "skeleton" ? [[pose.place(parent), pose.place(node)]] : [];
}

function sketchNodes(sketch: Sketch, pose: Pose, nodes: SceneNode[], colour: string, radius: number): void {
  const [wires, places] = [nodes.flatMap((node) => wiresOf(node, pose)), nodes.map((node) => pose.place(node))];
  sketch.lines(wires, colour);
  sketch.dots(places, colour, radius);
}

function sketchExtents(sketch: Sketch, { scene, pose }: Figure, focus: Focus | null): void {
  const draw = (extent: Extent | null | undefined, name: string, colour: string) => {
    if (!extent) return;
    sketch.lines(box(extent.min, extent.max), colour);
    sketch.label(new Vector3(...extent.max), name, colour);
  };
  const sequence = partAt(scene.sequences, pose.moment.sequence);
  draw(sequence?.extent, sequence?.name ?? "", COLOURS.extents);
  draw(scene.overview.extent, "Model", "#b4bac6");
  for (const index of focus?.geosets ?? []) {
    const { sequenceExtents = [], extent } = scene.geosets[index] ?? {};
    draw(partAt(sequenceExtents, pose.moment.sequence) ?? extent, `Geoset ${index}`, HIGHLIGHT);
  }
}

function sketchOverlays(sketch: Sketch, { scene, pose }: Figure, settings: Settings): void {
  for (const overlay of ["skeleton", "collision", "attachments", "emitters"] as const) {
    if (!settings.on.has(overlay)) continue;
    const nodes = scene.nodes.filter((node) => overlayOf(node) === overlay);
    sketchNodes(sketch, pose, nodes, COLOURS[overlay], overlay === "skeleton" ? 2.5 : 3.5);
    if (overlay === "skeleton" || overlay === "collision") continue;
    for (const node of nodes) sketch.label(pose.place(node), node.name, COLOURS[overlay]);
  }
}

function sketchParts(sketch: Sketch, figure: Figure, parts: Focus["parts"]): void {
  const [vertices, faces]: [Vector3[], Vector3[][]] = [[], []];
  for (const part of parts) {
    const shape = figure.shape(part.geoset);
    if (!shape) continue;
    for (const vertex of uints(part.vertices)) vertices.push(shape.vertex(vertex));
    const corners = Array.from(uints(part.triangles), (vertex) => shape.vertex(vertex));
    for (let first = 0; first < corners.length; first += 3) faces.push(corners.slice(first, first + 3));
  }
  sketch.faces(faces, HIGHLIGHT);
  sketch.dots(vertices, HIGHLIGHT, vertices.length > 3 ? 1.5 : 4);
}

function sketchFocus(sketch: Sketch, figure: Figure, focus: Focus): void {
  const { scene, pose } = figure;
  sketchParts(sketch, figure, focus.parts);
  const nodes = focus.nodes.flatMap((index) => scene.nodes[index] ?? []);
  for (const node of nodes.length === 1 ? nodes : []) {
    const place = pose.place(node);
    tripod(place, pose.joint(node).rotation, sketch.lengthAt(place, 36)).forEach((axis, index) => {
      sketch.lines([axis], AXIS_COLOURS[index] ?? HIGHLIGHT, 2);
    });
  }
  sketchNodes(sketch, pose, nodes, HIGHLIGHT, 4.5);
  for (const node of nodes.slice(0, MOST_LABELS)) sketch.label(pose.place(node), node.name, HIGHLIGHT);
  const camera = partAt(scene.cameras, focus.camera);
  if (camera) {
    const { position, target } = aimOf(camera, pose.moment);
    sketch.lines(cone(position, target, camera.fieldOfView), HIGHLIGHT);
    sketch.dots([position, target], HIGHLIGHT, 4);
    sketch.label(position, camera.name, HIGHLIGHT);
  }
}

export function sketchMarks(sketch: Sketch, figure: Figure, settings: Settings, focus: Focus | null): void {
  sketch.clear();
  if (settings.on.has("extents")) sketchExtents(sketch, figure, focus);
  sketchOverlays(sketch, figure, settings);
  if (focus) sketchFocus(sketch, figure, focus);
}
