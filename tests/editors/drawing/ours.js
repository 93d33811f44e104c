// The model view with no server behind it. Tests feed it messages, and read what it would tell its host.
import { Color, Vector3 } from "three";
import { ModelView } from "../../../editors/preview/src/model/view";
import "../../../editors/preview/src/styles/page.css";

const main = document.body.appendChild(document.createElement("main"));
window.picks = [];
window.pictures = [];
window.view = new ModelView(main, {
  pick: (pick) => picks.push(pick),
  savePicture: (png, name) => pictures.push({ png, name }),
});
const { viewport, player } = view;

window.receive = (json) => {
  for (const message of JSON.parse(json)) view.receive(message);
  return view.drawn();
};

/** The picture alone, as a data address. It can be read only in the task that draws it. */
window.snapshot = () => {
  viewport.draw();
  return viewport.stage.canvas.toDataURL();
};

window.usePlainBackdrop = (colour) => {
  viewport.stage.backdrop.object.visible = false;
  viewport.stage.scene.background = new Color(colour);
};

window.placeCamera = (position, target) => {
  const { viewpoint } = viewport;
  viewpoint.camera.position.fromArray(position);
  viewpoint.controls.target.fromArray(target);
  viewpoint.controls.update();
};

window.frameAfresh = () => {
  Object.assign(viewport.viewpoint, { moved: false, through: null });
  viewport.framed = "nothing";
};

window.quadCorners = () => {
  viewport.draw();
  return viewport.figure.passes
    .filter(({ subject }) => subject.kind === "node")
    .flatMap(({ object: { geometry } }) => [
      ...geometry.attributes.position.array.slice(0, 2 * geometry.drawRange.count),
    ]);
};

window.teamPictures = () => {
  const encoded = (kind) => {
    const picture = viewport.figure.textures.teamPicture(kind);
    return { ...picture, pixels: btoa(String.fromCharCode(...picture.pixels)) };
  };
  return { color: encoded("colour"), glow: encoded("glow") };
};

window.shot = () => {
  const { camera, controls } = viewport.viewpoint;
  const { fov, near, far } = camera;
  return { ...player.playhead, position: camera.position.toArray(), target: controls.target.toArray(), fov, near, far };
};

/** The pixel of the page that shows a point of the model. */
window.pixelOf = (point) => viewport.sketch.onScreen(new Vector3(...point)).toArray();

/** WebGL's objects that have been made and not deleted. */
window.glObjects = 0;
for (const kind of ["Buffer", "Texture", "VertexArray", "Program", "Framebuffer"]) {
  for (const [verb, change] of [
    ["create", 1],
    ["delete", -1],
  ]) {
    const original = WebGL2RenderingContext.prototype[verb + kind];
    WebGL2RenderingContext.prototype[verb + kind] = function (...args) {
      glObjects += change;
      return original.apply(this, args);
    };
  }
}
