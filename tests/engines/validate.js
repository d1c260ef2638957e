// Prints the glTF validator's messages about the files that are named, as one JSON list.
const fs = require("fs");
const { validateBytes } = require("gltf-validator");

async function messages(path) {
  const report = await validateBytes(new Uint8Array(fs.readFileSync(path)));
  return report.issues.messages.map((message) => ({ path, ...message }));
}

Promise.all(process.argv.slice(2).map(messages)).then((lists) => console.log(JSON.stringify(lists.flat())));
