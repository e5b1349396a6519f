// Runs Khronos's validator on each file named, and fails on any error or warning.
const { readFileSync } = require("node:fs");
const { validateBytes } = require("gltf-validator");

async function main() {
  for (const file of process.argv.slice(2)) {
    const { issues, info } = await validateBytes(new Uint8Array(readFileSync(file)));
    const faults = issues.messages.filter(({ severity }) => severity <= 1);
    console.log(`${file}: ${info?.totalTriangleCount} triangles, ${faults.length} faults`);
    for (const { code, pointer, message } of faults.slice(0, 10)) {
      console.log(`  ${code} at ${pointer}: ${message}`);
    }
    if (faults.length > 0) process.exitCode = 1;
  }
}

main();
