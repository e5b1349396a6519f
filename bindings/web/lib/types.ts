// The plain values that go in and come out. All can be posted to a worker.
//
// Lengths are metres, with Y up, +X east and +Z south, as in three.js. A planet's centre is the origin. Colours are in
// linear light, and grids run row by row from the north-west.

export type Vec2 = readonly [number, number];
export type Vec3 = readonly [number, number, number];

/** A built-in recipe. */
export interface Preset {
  name: string;
  summary: string;
  /** Its commented TOML. */
  text: string;
}

/** A preset's name or a recipe's TOML, and what to change in it. */
export type Recipe = ({ preset: string; text?: undefined } | { text: string; preset?: undefined }) & {
  /** What errors call the text. */
  name?: string;
  /** Values by their dotted paths, such as `"terrain.sea_level"`. A string is TOML, or a bare word. */
  set?: Readonly<Record<string, string | number | bigint | boolean>>;
  /** Replaces the recipe's seed. From 2⁵³ up it must be a bigint. */
  seed?: bigint | number;
  /** A heightmap for each layer of kind `input`. They are copied. */
  inputs?: Readonly<Record<string, Heightmap | GeographicHeightmap>>;
};

/** A rectangle of samples, of which number `i` lies at `(origin + i) * spacing`. On a planet it lies on the map. */
export interface Region {
  /** In whole samples, not metres, so that neighbours agree on their edge. It is `[0, 0]` by default. */
  origin?: Vec2;
  /** Columns and rows. */
  size: Vec2;
  /** The metres between samples: one number, or one for each axis. */
  spacing: number | Vec2;
}

/** A region as cuesta gives it back. */
export interface FullRegion extends Region {
  origin: Vec2;
  spacing: Vec2;
}

export interface Heightmap extends Region {
  heights: Float32Array;
  /** The `[x, z]` of its first sample, for a survey that lies off its own lattice. */
  northWest?: Vec2;
}

/** A planet's input, on a grid of longitudes and latitudes. */
export interface GeographicHeightmap {
  heights: Float32Array;
  size: Vec2;
  /** The `[longitude, latitude]` of its first sample. */
  northWest: Vec2;
  /** Between samples. */
  degrees: number | Vec2;
}

/** A node of a world's quadtree. Level 0 is the coarsest. */
export interface Node {
  /** Which of a planet's six faces it is on. */
  face?: number | undefined;
  level: number;
  index: Vec2;
}

export interface WorldInfo {
  seed: bigint;
  /** A square has its north-west corner at the origin. An endless world is streamed out to its range. */
  shape: { kind: "square"; size: number } | { kind: "endless"; range: number } | { kind: "planet"; radius: number };
  /** As the recipe declares it. Heights are not clipped to it. */
  heightRange: Vec2;
  seaLevel: number | undefined;
  /** The part that the recipe shows by default. */
  region: FullRegion;
  /** Along the side of a patch. */
  cells: number;
  /** The metres between a patch's vertices, at each level. */
  spacings: number[];
  biomes: { name: string; colour: Vec3 }[];
  kinds: Kind[];
  /** Sentences for the recipe's author, on what may be unexpected. */
  warnings: string[];
}

/** A kind of plant or rock. */
export interface Kind {
  name: string;
  /** At a scale of 1. */
  height: number;
  /** Of an upright cylinder to collide with. It is zero for what can be walked through. */
  trunkRadius: number;
  /** A model to draw until you have your own. Each three vertices are a triangle. */
  standIn: Vertices;
  /** One of at most 20 triangles. */
  distantStandIn: Vertices;
}

/** Three numbers for each vertex, in each. */
export interface Vertices {
  positions: Float32Array;
  normals: Float32Array;
  colours: Float32Array;
}

/** A piece of a world, which fits its neighbours exactly. */
export interface Chunk extends Vertices {
  /** Where its positions and matrices are measured from. Put its mesh here, and nothing jitters far from the origin. */
  origin: Vec3;
  uvs: Float32Array;
  /** Three for each triangle, counter-clockwise from above. Those in holes are left out. */
  indices: Uint32Array;
  /** There is none if it is all dry. */
  water: Water | undefined;
  plants: Stand[];
  /** If the option `maps` asked for them. */
  maps: Maps | undefined;
}

/** A vertex for each of the ground's. Draw it with the ground's indices: the shore is where the two cross. */
export interface Water {
  positions: Float32Array;
  /** From the ground up to the surface. They are negative on dry land. */
  depths: Float32Array;
  /** The unit `[east, south]` along which a river runs, or zeros. */
  currents: Float32Array;
}

/** A chunk's plants of one kind. */
export interface Stand {
  /** Its place in `WorldInfo.kinds`. */
  kind: number;
  /** The same in every chunk and every run. */
  ids: BigUint64Array;
  /** Sixteen numbers each, column by column, from the chunk's origin: an `InstancedMesh`'s `instanceMatrix`. */
  matrices: Float32Array;
  /** Each foot's `x, y, z` in the world. */
  positions: Float64Array;
  /** Quaternions, as `x, y, z, w`. */
  rotations: Float32Array;
  scales: Float32Array;
}

/** A value for each sample. */
export interface Maps {
  heights: Float32Array;
  /** Radians from level. */
  slopes: Float32Array;
  /** From 0 to 1. */
  moisture: Float32Array;
  /** The yearly mean, in degrees Celsius. */
  temperatures: Float32Array;
  /** Millimetres a year. */
  precipitation: Float32Array;
  /** The depth of a river or a lake. */
  water: Float32Array;
  colours: Float32Array;
  /** A map for each biome. At each sample they sum to 1. */
  weights: Float32Array[];
}

/** The chunk of a quadtree's node. Each `morph` is its parent's look: blend towards it, and levels change with no pop. */
export interface Patch extends Chunk {
  node: Node;
  /** From its lowest ground to its highest ground or water. */
  heightRange: Vec2;
  morph: Vertices;
  water: (Water & { morph: Pick<Water, "positions" | "depths"> }) | undefined;
  /** A plant's `morph` is four numbers: how far its foot moves, and 0 if the parent lacks its kind or else 1. */
  plants: (Stand & { morph: Float32Array })[];
  /** If it has holes: the metres from each sample to a hole's edge, which are negative inside. */
  holeDistances: Float32Array | undefined;
}

export interface ProgressOptions {
  /** Called with the share done, from 0 to 1. Throw from it to cancel. */
  onProgress?: (done: number) => void;
}

export interface WorldOptions extends ProgressOptions {
  /** The most that it keeps of its rivers' and agents' work, 256 MiB by default. It changes only speed. */
  cacheBytes?: number;
}

export interface HeightsOptions extends ProgressOptions {
  /** Fades out detail that is too fine for samples this far apart. It is the world's own by default. */
  footprint?: number;
  /** Gives the true ground at any spacing, for a collider. Otherwise a coarse region has only coarse rivers. */
  exact?: boolean;
}

export interface ContentOptions {
  /** True by default. */
  plants?: boolean;
  /** Leaves out kinds under this height. By default a chunk has all, and a patch those as tall as its cells are wide. */
  shortestPlant?: number;
  /** False by default. */
  maps?: boolean;
}

export interface ChunkOptions extends ContentOptions {
  /** A vertex at every so many samples, 1 by default. It must divide the cells. */
  step?: number;
  /** The steps of the chunks beside it. It takes on the edge of any that is coarser. */
  neighbours?: { north?: number; east?: number; south?: number; west?: number };
  /** The depth of a wall round it, which hides cracks where the neighbours' steps are not known. */
  skirt?: number;
}

export interface PatchOptions extends ContentOptions {
  /** Eight bits for coarser neighbours, clockwise from north with the corners, then eight for finer ones. */
  seams?: number;
}

/** A point of the true ground, which a coarse mesh only comes near. */
export interface Ground {
  position: Vec3;
  normal: Vec3;
  /** Above height zero. */
  height: number;
  /** Whether there is nothing to stand on. */
  isHole: boolean;
}

export interface Probe extends Ground {
  /** The name of the biome that weighs most. */
  biome: string;
  /** One for each biome. They sum to 1. */
  weights: number[];
  /** The height of the river, lake or sea that covers the ground. */
  waterSurface: number | undefined;
  /** The unit vector along which a river runs, or zeros. */
  current: Vec3;
  /** Its metres a second. */
  speed: number;
}

/** A centre line, from upstream down. */
export interface River {
  /** Each `x, y, z` is on the water's surface. On a planet they lie on its map. */
  points: Float64Array;
  widths: Float32Array;
  /** Cubic metres a second. */
  discharges: Float32Array;
}

/** A level, dry place that the recipe's `[sites]` has chosen, for a game's village. */
export interface Site {
  id: bigint;
  kind: string;
  /** Its centre, on its level ground. */
  position: Vec3;
  radius: number;
}

/** A whole road, which is the same in every area that lists it. */
export interface Road {
  id: bigint;
  /** The ids of the sites at its ends. A road that the recipe draws as a feature has none. */
  sites: [bigint, bigint] | undefined;
  /** Each `x, y, z` is on its surface or on a bridge's deck, and at most 4 m from the next. */
  points: Float64Array;
  width: number;
  /** The first and last points of each. The ground under one is left as it was, and a game draws the deck. */
  bridges: Vec2[];
}

export interface Brush {
  /** Any point above or below the ground, such as where a ray met it. */
  centre: Vec3;
  radius: number;
  /** From 0 to 1, and 1 by default. */
  strength?: number;
  /** The share of the radius that has the whole strength, 0.5 by default. */
  hardness?: number;
}

/** Players who make the same strokes in the same order get the same bits. */
export type Stroke =
  | (Brush & { kind: "raise" | "lower"; metres: number })
  | (Brush & { kind: "flatten"; height: number })
  | (Brush & { kind: "smooth" })
  | (Brush & { kind: "paint"; biome: string })
  | { kind: "fell"; position: Vec3; id: bigint };

/** A camera, or anything else that needs detail round it. With no `forward`, it looks every way. */
export type Viewer = {
  position: Vec3;
  /** Degrees from the top of the picture to the bottom, as in three.js. It is 60 by default. */
  fov?: number;
  /** Width over height, 16/9 by default. */
  aspect?: number;
} & ({ forward: Vec3; up: Vec3 } | { forward?: undefined });

export interface DetailOptions {
  /** A patch splits when a viewer is nearer than this many times its side. It is 2 by default. */
  detail?: number;
  /** The share of that detail that ground behind the viewers keeps. It is 1 by default, and turning then builds nothing. */
  outOfView?: number;
  /** The most patches held at once. By default it is 8192, or fewer if they have over 32 cells a side. */
  budget?: number;
}
