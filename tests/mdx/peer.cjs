// Loads pairs of an MDX and an MDL with mdx-m3-viewer, and prints {mdx file: the places where they differ} as JSON.
const { readFileSync } = require("node:fs");
const Model = require("../benchmarks/node_modules/mdx-m3-viewer/dist/cjs/parsers/mdlx/model").default;

// Text has a fixed value or a track, so under a track the peer's text reader has only its own default.
const UNDER_TRACK = {
  KMTF: "textureId",
  KMTA: "alpha",
  KMTE: "emissiveGain",
  KGAO: "alpha",
  KGAC: "color",
  KLAC: "color",
  KLBC: "ambientColor",
  KPPE: "emissionRate",
};
const EMITTER = 0x1000;

function load(data) {
  const model = new Model();
  model.load(data);
  return model;
}

function compare(one, other, path, found) {
  if (typeof one === "number" && typeof other === "number") {
    // Its text reader keeps doubles, and does not wrap -1.
    if (!Object.is(Math.fround(one), Math.fround(other)) && one !== other >>> 0) found.add(path);
  } else if (typeof one !== "object" || typeof other !== "object") {
    if (one !== other) found.add(path);
  } else if ("length" in one) {
    if (one.length !== other.length) found.add(path);
    else for (let index = 0; index < one.length; index++) compare(one[index], other[index], path, found);
  } else {
    const hidden = (one.animations ?? []).map((track) => UNDER_TRACK[track.name]);
    for (const key of Object.keys(one)) {
      if (!hidden.includes(key)) compare(one[key], other[key], `${path}.${key}`, found);
    }
  }
}

const files = process.argv.slice(2);
const result = {};
for (let index = 0; index < files.length; index += 2) {
  const found = new Set();
  try {
    const binary = load(new Uint8Array(readFileSync(files[index])));
    const text = load(readFileSync(files[index + 1], "utf8"));
    // Its text reader forgets the kind bit of these two.
    for (const emitter of [...text.particleEmitters2, ...text.particleEmittersPopcorn]) emitter.flags |= EMITTER;
    for (const emitter of text.particleEmitters2) {
      // It swaps these two between its readers, with their tracks.
      [emitter.width, emitter.length] = [emitter.length, emitter.width];
      for (const track of emitter.animations) track.name = { KP2N: "KP2W", KP2W: "KP2N" }[track.name] ?? track.name;
    }
    // An emitter's `length` would make it look like an array.
    for (const model of [binary, text]) {
      model.particleEmitters2 = model.particleEmitters2.map(({ length, ...rest }) => ({ ...rest, depth: length }));
    }
    compare(binary, text, "model", found);
  } catch (error) {
    found.add(`throws: ${error.message}`);
  }
  result[files[index]] = [...found];
}
console.log(JSON.stringify(result));
