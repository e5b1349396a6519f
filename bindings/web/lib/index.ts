// Seamless, deterministic procedural terrain, as typed arrays.

export { checkRecipe, chunkRegion, presets, World } from "./cuesta.js";
export { CuestaError, type Location } from "./error.js";
export { init } from "./init.js";
export { type Engine, type Stitching, Stream, type StreamOptions } from "./stream.js";
export type * from "./types.js";
export { type OpenOptions, WorkerWorld } from "./worker-world.js";
