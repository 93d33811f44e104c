// Prints what the page's own code makes of some scenes. Standard input has a list of `Question`s, and each gets a line.
import { readFileSync } from "node:fs";
import { Pose, Skeleton } from "../../editors/preview/src/model/animation/skeleton";
import { Skin } from "../../editors/preview/src/model/animation/skin";
import { type Moment, sample } from "../../editors/preview/src/model/animation/tracks";
import { EMPTY_SCENE, updated } from "../../editors/preview/src/model/updates";
import type { SceneUpdate, Track } from "../../editors/preview/src/scene";

interface Question {
  update: SceneUpdate;
  tracks: Track[];
  moments: Moment[];
}

const packed = (numbers: Float32Array) => Buffer.from(numbers.buffer).toString("base64");

for (const { update, tracks, moments } of JSON.parse(readFileSync(0, "utf8")) as Question[]) {
  const { nodes, meshes } = updated(EMPTY_SCENE, update);
  const poses = moments.map((moment) => new Pose(new Skeleton(nodes), moment));
  const vertices = meshes.map((mesh) => {
    const skin = new Skin(mesh);
    return poses.map((pose) => {
      skin.moveTo(pose);
      return packed(skin.positions);
    });
  });
  const matrices = nodes.map((node) => poses.map((pose) => pose.joint(node).matrix.elements));
  const values = tracks.map((track) => moments.map((moment) => sample(track, moment)));
  console.log(JSON.stringify({ vertices, matrices, values }));
}
