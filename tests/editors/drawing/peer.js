// Draws a model with mdx-m3-viewer, from the same pixels as the preview has.
const { viewer: api } = ModelViewer;
const canvas = document.createElement("canvas");
const viewer = new api.ModelViewer(canvas, { alpha: false, antialias: true });
const bytes = (base64) => Uint8ClampedArray.from(atob(base64), (character) => character.charCodeAt(0));
const image = ({ width, height, pixels }) => new ImageData(bytes(pixels), width, height);
let pictures = {};

function solve(source) {
  if (typeof source !== "string") return source;
  const key = /^ReplaceableTextures\\Team(Color|Glow)/i.exec(source)?.[1].toLowerCase() ?? source;
  return pictures[key] && image(pictures[key]);
}
// Events would have it fetch the game's tables.
api.handlers.mdx.getEventObjectData = async () => undefined;
viewer.addHandler(api.handlers.mdx, solve, false);

window.draw = async ({ mdx, textures, shot, size, backdrop, meshesOnly }) => {
  pictures = textures;
  [canvas.width, canvas.height] = size;
  const model = await viewer.load(new Uint8Array(bytes(mdx)), solve);
  await viewer.whenAllLoaded();
  viewer.clear();
  viewer.debugRenderMode = meshesOnly ? api.DebugRenderMode.Diffuse : api.DebugRenderMode.None;
  const scene = viewer.addScene();
  scene.color.set(backdrop.map((value) => value / 255));
  scene.camera.perspective((shot.fov * Math.PI) / 180, size[0] / size[1], shot.near, shot.far);
  scene.camera.moveToAndFace(shot.position, shot.target, [0, 0, 1]);
  scene.lightPosition.set(shot.position);
  // It doubles a fixed rate, as a guess at the game's highest setting.
  for (const emitter of model.particleEmitters2) emitter.emissionRate /= 2;

  const instance = model.addInstance();
  instance.isVisible = () => true; // It would trust the extents.
  instance.setScene(scene);
  const sequence = model.sequences[shot.sequence];
  instance.setSequence(sequence ? shot.sequence : -1);
  if (sequence) {
    const [start, end] = sequence.interval;
    const step = 20;
    const first = meshesOnly ? shot.elapsed : sequence.nonLooping ? step : -3000;
    for (let time = first; time <= shot.elapsed; time += step) {
      instance.frame = start + (((time % (end - start)) + end - start) % (end - start)) - step;
      instance.counter = time - step;
      viewer.update(step);
    }
  } else {
    viewer.update(0);
  }
  if (meshesOnly) instance.clearEmittedObjects();
  if (meshesOnly) viewer.update(0);
  viewer.startFrame();
  viewer.render();
  return canvas.toDataURL();
};

window.texturePaths = (mdx) => {
  const model = new ModelViewer.parsers.mdlx.Model();
  model.load(new Uint8Array(bytes(mdx)));
  return model.textures.map(({ path }) => path);
};
