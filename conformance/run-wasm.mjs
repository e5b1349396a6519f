// Runs the suite's wasm build: node run-wasm.mjs FILE.wasm
import { readFileSync } from "node:fs";

const print = (start, length) =>
  process.stdout.write(Buffer.from(instance.exports.memory.buffer, start, length).toString());
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host: { print } });
process.exitCode = instance.exports.passes() ? 0 : 1;
