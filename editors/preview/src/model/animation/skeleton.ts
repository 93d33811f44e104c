// The twin of `mdl_ls/model/posing/skeleton.py`, with billboards.
import { Matrix4, Quaternion, Vector3 } from "three";
import type { NodeId, SceneNode } from "../../scene";
import { type Moment, sample } from "./tracks";

export interface Joint {
  /** Takes a point at rest to where it is now. */
  matrix: Matrix4;
  /** With `scale`, the parts that a child may decline. They are kept apart because a scale of 0 cannot be undone. */
  rotation: Quaternion;
  scale: Vector3;
}

const AT_REST: Joint = { matrix: new Matrix4(), rotation: new Quaternion(), scale: new Vector3(1, 1, 1) };
const ORIGIN = new Vector3();
const AXES = { x: new Vector3(1, 0, 0), y: new Vector3(0, 1, 0), z: new Vector3(0, 0, 1) };
/** A camera looks down its Z with Y up. A billboard shows its X with Z up. */
const BILLBOARD_IN_CAMERA = new Quaternion().setFromRotationMatrix(new Matrix4().makeBasis(AXES.z, AXES.x, AXES.y));

export class Skeleton {
  private readonly byId = new Map<NodeId | null, SceneNode>();

  constructor(readonly nodes: readonly SceneNode[]) {
    for (const node of nodes) if (node.id !== null) this.byId.set(node.id, node);
  }

  node(id: NodeId | null): SceneNode | undefined {
    return this.byId.get(id);
  }

  /** Whether it or one of its ancestors is a billboard. */
  followsCamera(node: SceneNode): boolean {
    let link: SceneNode | undefined = node;
    while (link && !link.billboard) link = this.node(link.parent);
    return link !== undefined;
  }
}

/** The turn of a billboard within its parent, given the one that its track asks for. */
function turnedToCamera(node: SceneNode, parent: Quaternion, turn: Quaternion, camera: Quaternion): Quaternion {
  if (!node.billboard) return turn;
  if (node.billboard === "free") {
    return parent.clone().invert().multiply(camera).multiply(BILLBOARD_IN_CAMERA).multiply(turn);
  }
  const { x, y, z } = AXES.z.clone().applyQuaternion(parent.clone().multiply(turn).invert().multiply(camera));
  const angle = { x: Math.atan2(z, y), y: Math.atan2(-z, x), z: Math.atan2(y, x) }[node.billboard];
  return turn.multiply(new Quaternion().setFromAxisAngle(AXES[node.billboard], angle));
}

const scratch = { local: new Matrix4(), pivot: new Vector3(), place: new Vector3(), vector: new Vector3() };

/** Where the nodes are at one moment. Each is worked out when it is first asked for. */
export class Pose {
  private readonly joints = new Map<SceneNode, Joint>();

  /** Without the camera's rotation, billboards do not turn. */
  constructor(
    readonly skeleton: Skeleton,
    readonly moment: Moment,
    private readonly camera?: Quaternion,
  ) {}

  joint(node: SceneNode | undefined): Joint {
    const unposed = [];
    let link = node;
    for (; link && !this.joints.has(link); link = this.skeleton.node(link.parent)) unposed.push(link);
    let joint = (link && this.joints.get(link)) ?? AT_REST;
    for (const child of unposed.reverse()) {
      joint = this.moved(child, joint);
      this.joints.set(child, joint);
    }
    return joint;
  }

  /** Where the node's pivot is. */
  place(node: SceneNode): Vector3 {
    return new Vector3(...node.pivot).applyMatrix4(this.joint(node).matrix);
  }

  private moved(node: SceneNode, parent: Joint): Joint {
    const { local, pivot, place, vector } = scratch;
    const [ownPlace, ownRotation, ownScale] = (["Translation", "Rotation", "Scaling"] as const).map((part) =>
      node.dontInherit.includes(part),
    );
    const { rotation } = ownRotation ? AT_REST : parent;
    const { scale } = ownScale ? AT_REST : parent;
    const matrix = parent.matrix.clone().setPosition(ORIGIN);
    if (ownRotation || ownScale) matrix.compose(ORIGIN, rotation, scale);

    place.copy(pivot.fromArray(node.pivot));
    if (!ownPlace) place.applyMatrix4(parent.matrix);
    place.add(vector.fromArray(sample(node.translation, this.moment)).applyMatrix4(matrix));

    let turn = new Quaternion().fromArray(sample(node.rotation, this.moment)).normalize();
    const stretch = new Vector3().fromArray(sample(node.scaling, this.moment));
    if (this.camera) {
      turn = turnedToCamera(node, rotation, turn, this.camera);
      // This one lock also mirrors, as it does in mdx-m3-viewer and Warsmash.
      if (node.billboard === "x") stretch.z *= -1;
    }
    matrix.multiply(local.compose(ORIGIN, turn, stretch));
    matrix.setPosition(place.sub(pivot.applyMatrix4(matrix)));
    return { matrix, rotation: turn.premultiply(rotation), scale: stretch.multiply(scale) };
  }
}
