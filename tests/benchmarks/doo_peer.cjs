// Times wc3maptranslator on each file named, and prints {file: best seconds, or null where it fails} as JSON.
const { readFileSync } = require("node:fs");
const { DoodadsTranslator } = require("wc3maptranslator");

const [rounds, ...files] = process.argv.slice(2);

function seconds(data) {
  const start = performance.now();
  JSON.stringify(DoodadsTranslator.warToJson(data).json);
  return (performance.now() - start) / 1000;
}

const best = {};
const readable = [];
for (const file of files) {
  const data = readFileSync(file);
  try {
    seconds(data); // also warms the compiler
    best[file] = Infinity;
    readable.push([file, data]);
  } catch {
    best[file] = null;
  }
}
for (let round = 0; round < Number(rounds); round++) {
  for (const [file, data] of readable) best[file] = Math.min(best[file], seconds(data));
}
console.log(JSON.stringify(best));
