// node hive_peer.cjs FILE...
// Prints, for each file, why mdx-m3-viewer cannot read it, or its sanity test's findings as [object, level, message].
const fs = require("node:fs");
const peer = "../benchmarks/node_modules/mdx-m3-viewer/dist/cjs";
const Model = require(`${peer}/parsers/mdlx/model`).default;
const sanityTest = require(`${peer}/utils/mdlx/sanitytest/sanitytest`).default;

function* findings(node, path) {
  if (node.uses === 0) yield [path, "unused", "Not used"];
  for (const child of node.nodes) {
    if (child.type === "node") yield* findings(child, [...path, child.name.split(" - ")[0]]);
    else yield [path, child.type, child.message];
  }
}

function verdict(file) {
  const model = new Model();
  try {
    model.load(new Uint8Array(fs.readFileSync(file)));
  } catch (error) {
    return error.message;
  }
  // A fault that is repeated for each key or vertex is given once.
  const key = ([path, level, message]) => `${path} ${level} ${message.replace(/\d+/g, "")}`;
  return [...new Map([...findings(sanityTest(model), [])].map((found) => [key(found), found])).values()];
}

console.log(JSON.stringify(process.argv.slice(2).map(verdict)));
