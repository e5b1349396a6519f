// The exports of the Rust in ../src. The build puts wasm-bindgen's cuesta.js beside this file, and a test checks that
// the two have the same members.

import type * as T from "./types.js";

/** The built-in recipes. */
export function presets(): T.Preset[];

/** Checks a recipe without building its world, and gives its seed and the names of the inputs that it needs. */
export function checkRecipe(recipe: T.Recipe): { seed: bigint; inputs: string[] };

/** Chunk number `index` of an endless grid of chunks, each `cells` across. Neighbours share their edge samples. */
export function chunkRegion(index: T.Vec2, cells: number, spacing: number): T.FullRegion;

/** An endless terrain, a bounded map or a planet. It never changes, and each call blocks until it is done. */
export class World {
  /** A bounded map's agents run now, which may take seconds. */
  constructor(recipe: T.Recipe, options?: T.WorldOptions);
  /** Its shape, biomes, kinds of plant and so on. They are made anew each time, so keep them. */
  describe(): T.WorldInfo;
  /** This world as samples `metres` apart see it: detail that is too fine to show is faded out, and costs nothing. */
  withFootprint(metres: number): World;
  heightAt(x: number, z: number): number;
  /** The height at each `x, z`, several times faster than one by one. */
  heightsAt(positions: Float64Array): Float32Array;
  heights(region: T.Region, options?: T.HeightsOptions): Float32Array;
  chunk(region: T.Region, options?: T.ChunkOptions): T.Chunk;
  patch(node: T.Node, options?: T.PatchOptions): T.Patch;
  /** The node of a level that is below or above a point. */
  nodeAt(point: T.Vec3, level: number): T.Node;
  /** The ground, biomes and water below or above each point. */
  probe(points: readonly T.Vec3[]): T.Probe[];
  /** Where a ray first meets the ground within `range` metres. Water does not stop it. */
  cast(origin: T.Vec3, direction: T.Vec3, range: number): T.Ground | undefined;
  /** The parts of rivers that cross a region. A coarse region leaves out the small ones. */
  rivers(region: T.Region): T.River[];
  /** The sites that touch an area. A node that is too coarse to show them has none, but a region costs by its area. */
  sites(area: T.Region | T.Node): T.Site[];
  /** The roads that touch an area, as for `sites`. */
  roads(area: T.Region | T.Node): T.Road[];
  /** This world after the strokes. It shares all that is cached with this one, which you can keep for undo. */
  edit(strokes: readonly T.Stroke[]): World;
  /** Its edits, in the bytes that Rust and the command line read too. */
  saveEdits(): Uint8Array;
  /** This world with saved edits in place of its own. */
  withEdits(saved: Uint8Array): World;
  /** For each region, whether its chunk may differ from that of the same world with `earlier` edits. */
  changedSince(earlier: World, regions: readonly T.Region[]): boolean[];
  /** Gives back its memory now, rather than when it is garbage collected. It cannot be used afterwards. */
  free(): void;
}

/** Not exported by the package: `Stream` drives it. */
export class Scheduler {
  constructor(world: World, options: T.DetailOptions);
  setEdits(world: World): void;
  finish(job: number, low: number, high: number, holeDistances: Float32Array | undefined): void;
  fail(job: number): void;
  step(viewers: readonly T.Viewer[], room: number): Step;
  free(): void;
}

export interface Step {
  events: (ShowEvent | { kind: "hide" | "free" | "cancel"; job: number })[];
  jobs: { job: number; node: T.Node }[];
  /** Those of these jobs and of all later ones, if they are new. */
  edits: Uint8Array | undefined;
  pending: number;
  isSettled: boolean;
}

export interface ShowEvent {
  kind: "show";
  job: number;
  seams: number;
  morphRange: T.Vec2 | undefined;
  /** Only the first time that these seams are met. */
  sharedIndices: Uint32Array | undefined;
  /** Only for a patch with holes. */
  ownIndices: Uint32Array | undefined;
}

export default function instantiate(options: { module_or_path: object }): Promise<unknown>;
