// node peer.cjs FOLDER   writes the RGBA bytes that mdx-m3-viewer decodes from each BLP there, as NAME.rgba
const fs = require("node:fs");
const { BlpImage } = require("../benchmarks/node_modules/mdx-m3-viewer/dist/cjs/parsers/blp/image");

globalThis.ImageData = class {
  constructor(width, height) {
    this.data = new Uint8ClampedArray(width * height * 4);
  }
};

process.chdir(process.argv[2]);
for (const name of fs.readdirSync(".")) {
  const image = new BlpImage();
  image.load(new Uint8Array(fs.readFileSync(name)));
  fs.writeFileSync(`${name}.rgba`, image.getMipmap(0).data);
}
