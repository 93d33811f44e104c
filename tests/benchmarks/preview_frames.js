// Tells when a frame is done, in the preview's page and in mdx-m3-viewer.
let context;
const now = () => Date.now() / 1000;

/** When the frame was handed to WebGL, which is now, and when its pixels were there. Reading one waits for them. */
function frameEnds() {
  const handedOver = now();
  context.readPixels(0, 0, 1, 1, context.RGBA, context.UNSIGNED_BYTE, new Uint8Array(4));
  return [handedOver, now()];
}

const { getContext } = HTMLCanvasElement.prototype;
HTMLCanvasElement.prototype.getContext = function (kind, options) {
  const made = getContext.call(this, kind, options);
  if (kind.startsWith("webgl")) context = made;
  return made;
};

// The page asks for news as soon as it has drawn the last.
let onFrame;
const ask = fetch;
window.fetch = (...request) => {
  if (context) onFrame(frameEnds());
  return ask(...request);
};
window.expectFrame = () => {
  window.nextFrame = new Promise((resolve) => (onFrame = resolve));
};
expectFrame();

/** The seconds that each of some loads takes, to both ends of its frame. The viewer and its shaders are made once. */
window.peerSeconds = async (text, rounds) => {
  const { viewer: api, parsers } = ModelViewer;
  const canvas = Object.assign(document.createElement("canvas"), { width: innerWidth, height: innerHeight });
  const viewer = new api.ModelViewer(document.body.appendChild(canvas), { alpha: false, antialias: true });
  const withoutTextures = (source) => (typeof source === "string" ? undefined : source);
  viewer.addHandler(api.handlers.mdx, withoutTextures, false);
  const times = [];
  while (times.length < rounds) {
    const start = now();
    const parsed = new parsers.mdlx.Model();
    parsed.load(text);
    const instance = (await viewer.load(parsed, withoutTextures)).addInstance();
    const scene = viewer.addScene();
    const { x, y, z, r } = instance.model.bounds;
    scene.camera.perspective(Math.PI / 4, canvas.width / canvas.height, r / 10, r * 10);
    scene.camera.moveToAndFace([x + 2 * r, y - r, z + r], [x, y, z], [0, 0, 1]);
    instance.setScene(scene);
    instance.setSequence(0);
    await new Promise(requestAnimationFrame); // As the preview does.
    viewer.updateAndRender();
    times.push(frameEnds().map((end) => end - start));
    if (!viewer.visibleInstances) throw new Error("mdx-m3-viewer drew nothing");
    viewer.clear();
  }
  return times;
};
