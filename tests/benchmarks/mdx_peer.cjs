// Times mdx-m3-viewer converting each file named, and prints {file: best seconds, or null where it fails} as JSON.
const { readFileSync } = require("node:fs");
const Model = require("mdx-m3-viewer/dist/cjs/parsers/mdlx/model").default;

const [rounds, ...files] = process.argv.slice(2);

// From bytes to bytes, as on our side.
function seconds(file, data) {
  const start = performance.now();
  const model = new Model();
  if (file.toLowerCase().endsWith(".mdx")) {
    model.load(new Uint8Array(data));
    Buffer.from(model.saveMdl());
  } else {
    model.load(data.toString());
    model.saveMdx();
  }
  return (performance.now() - start) / 1000;
}

const best = {};
const readable = [];
for (const file of files) {
  const data = readFileSync(file);
  try {
    seconds(file, data); // also warms the compiler
    best[file] = Infinity;
    readable.push([file, data]);
  } catch {
    best[file] = null;
  }
}
for (let round = 0; round < Number(rounds); round++) {
  for (const [file, data] of readable) best[file] = Math.min(best[file], seconds(file, data));
}
console.log(JSON.stringify(best));
