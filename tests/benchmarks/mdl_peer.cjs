// Times mdx-m3-viewer on text models.
// node mdl_peer.cjs check|format ROUNDS FILE...   prints the best seconds for each file that it can read
// node mdl_peer.cjs report FILE...                checks each file once and prints its findings, as a command would
const fs = require("node:fs");
const Model = require("mdx-m3-viewer/dist/cjs/parsers/mdlx/model").default;
const sanityTest = require("mdx-m3-viewer/dist/cjs/utils/mdlx/sanitytest/sanitytest").default;

function load(text) {
  const model = new Model();
  model.load(text);
  return model;
}

const tasks = { check: (text) => sanityTest(load(text)), format: (text) => load(text).saveMdl() };

function report(files) {
  for (const file of files) {
    try {
      console.log(JSON.stringify(tasks.check(fs.readFileSync(file, "utf8"))));
    } catch (error) {
      console.log(`${file}: ${error.message}`);
    }
  }
}

function time(task, rounds, files) {
  const texts = new Map(files.map((file) => [file, fs.readFileSync(file, "utf8")]));
  for (const [file, text] of texts) {
    try {
      task(text); // Warms the compiler, and finds the files that it cannot read.
    } catch {
      texts.delete(file);
    }
  }
  const best = {};
  for (const [file, text] of texts) {
    for (let round = 0; round < rounds; round++) {
      const start = performance.now();
      task(text);
      best[file] = Math.min(best[file] ?? Infinity, (performance.now() - start) / 1000);
    }
  }
  console.log(JSON.stringify(best));
}

const [name, ...rest] = process.argv.slice(2);
if (name === "report") report(rest);
else time(tasks[name], Number(rest[0]), rest.slice(1));
