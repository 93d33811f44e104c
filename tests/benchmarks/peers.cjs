// Times mdx-m3-viewer and wc3maptranslator.
// node peers.cjs TASK ROUNDS FILE...   prints the best seconds for each file that the peer can read
// node peers.cjs report FILE...        checks each model once and prints its findings, as a command would
const fs = require("node:fs");
const Model = require("mdx-m3-viewer/dist/cjs/parsers/mdlx/model").default;
const sanityTest = require("mdx-m3-viewer/dist/cjs/utils/mdlx/sanitytest/sanitytest").default;

function load(input) {
  const model = new Model();
  model.load(input);
  return model;
}

// Loaded on first use, so that `report` is not timed loading it.
const doodads = () => require("wc3maptranslator").DoodadsTranslator;

const dooToJson = (data) => JSON.stringify(doodads().warToJson(data).json);

// Each is [the encoding that a file is read in, the work, what makes its input of the file]. Conversions start from
// bytes, as ours do.
const tasks = {
  check: ["utf8", (text) => sanityTest(load(text))],
  format: ["utf8", (text) => load(text).saveMdl()],
  mdl: [null, (data) => load(data.toString()).saveMdx()],
  mdx: [null, (data) => Buffer.from(load(new Uint8Array(data)).saveMdl())],
  doo: [null, dooToJson],
  json: [null, (text) => doodads().jsonToWar(JSON.parse(text)).buffer, dooToJson],
};

function report(files) {
  for (const file of files) {
    try {
      const input = file.endsWith(".mdx") ? new Uint8Array(fs.readFileSync(file)) : fs.readFileSync(file, "utf8");
      console.log(JSON.stringify(sanityTest(load(input))));
    } catch (error) {
      console.log(`${file}: ${error.message}`);
    }
  }
}

function time([encoding, work, prepare = (input) => input], rounds, files) {
  const inputs = new Map(files.map((file) => [file, fs.readFileSync(file, encoding)]));
  for (const [file, input] of inputs) {
    try {
      inputs.set(file, prepare(input));
      work(inputs.get(file)); // Warms the compiler, and finds the files that it cannot read.
    } catch {
      inputs.delete(file);
    }
  }
  const best = {};
  for (const [file, input] of inputs) {
    for (let round = 0; round < rounds; round++) {
      const start = performance.now();
      work(input);
      best[file] = Math.min(best[file] ?? Infinity, (performance.now() - start) / 1000);
    }
  }
  console.log(JSON.stringify(best));
}

const [name, ...rest] = process.argv.slice(2);
if (name === "report") report(rest);
else time(tasks[name], Number(rest[0]), rest.slice(1));
