// A world on the caller's own thread, against formulas and against its own plainer answers.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { checkRecipe, chunkRegion, CuestaError, init, presets, type Vec3, World } from "cuesta";
import { BUILT, RAMP, SURVEY } from "./recipes.js";

await init();

function assertNear(found: number | undefined, expected: number, tolerance = 1e-3): void {
  assert(found !== undefined && Math.abs(found - expected) <= tolerance, `${found} is not ${expected}`);
}

function errorOf(work: () => unknown): CuestaError {
  try {
    work();
  } catch (error) {
    assert(error instanceof CuestaError, String(error));
    return error;
  }
  assert.fail("it did not throw");
}

test("the declarations name exactly the methods that a world has", () => {
  const declarations = readFileSync(new URL("cuesta.d.ts", import.meta.resolve("cuesta")), "utf8");
  const declared = /class World \{\n(.*?)\n\}/s.exec(declarations)![1]!.match(/(?<=^ {2})\w+/gm)!;
  const found = Object.getOwnPropertyNames(World.prototype).filter((name) => !name.startsWith("__"));
  assert.deepEqual(found.sort(), declared.sort());
});

test("the module has vector instructions", () => {
  // The linker lists the features that the code was compiled with.
  assert(readFileSync(new URL(import.meta.resolve("cuesta/cuesta.wasm"))).includes("simd128"));
});

test("every preset is a valid recipe", () => {
  assert(presets().length >= 15);
  for (const { text } of presets()) assert.deepEqual(checkRecipe({ text }).inputs, []);
});

test("an error has its line and column, counted as a string is", () => {
  const text = `# 🏔 é\nversion = 2\nterrain = { height = "abc", range = [0, 1] }\nlayers.abc = { kind = "perlin", wavelength = 9, octavs = 3 }`;
  const misspelt = errorOf(() => checkRecipe({ text, name: "mine.toml" }));
  assert.match(misspelt.message, /^mine\.toml:4: .*Did you mean `octaves`/);
  assert.deepEqual([misspelt.kind, misspelt.key, misspelt.suggestion], ["unknown", "layers.abc.octavs", "octaves"]);

  const broken = `# 🏔 é\nversion = 2\nname = "🏔" oops`;
  const [start, column] = [broken.indexOf("oops"), broken.split("\n")[2]!.indexOf("oops") + 1];
  assert.deepEqual(
    { ...errorOf(() => new World({ text: broken })).location, end: 0 },
    { line: 3, column, start, end: 0 },
  );
  assert.equal(text.slice(misspelt.location?.start, misspelt.location?.end), "octavs");
});

test("overrides take numbers, words and TOML", () => {
  const set = {
    "layers.ramp.kind": "z",
    "layers.ramp.amplitude": 0.25,
    "terrain.range": "[-5, 7]",
    seed: 2n ** 63n - 1n,
  };
  const world = new World({ text: RAMP, set });
  assert.equal(world.heightAt(100, 8), 2);
  assert.deepEqual([world.describe().heightRange, world.describe().seed], [[-5, 7], 2n ** 63n - 1n]);
});

test("every bit of a seed counts", () => {
  const height = (seed: bigint) => new World({ text: BUILT, seed }).heightAt(500, 500);
  const top = 2n ** 64n - 1n;
  assert.equal(new Set([top, top - 1n, top >> 1n].map(height)).size, 3);
  assert.equal(height(top), new World({ text: BUILT.replace("seed = 5", `seed = "${top}"`) }).heightAt(500, 500));
});

test("a heightmap is put on its region, at its corner, or on the globe", () => {
  const map = { heights: Float32Array.of(1, 2, 3, 4, 5, 6), size: [3, 2], spacing: [10, 20] } as const;
  assert.deepEqual(checkRecipe({ text: SURVEY }).inputs, ["survey"]);
  assertNear(new World({ text: SURVEY, inputs: { survey: { ...map, origin: [5, 0] } } }).heightAt(60, 20), 5);
  assertNear(new World({ text: SURVEY, inputs: { survey: { ...map, northWest: [3, -7] } } }).heightAt(23, -7), 3);

  // Each sample's height is its latitude.
  const heights = Float32Array.from({ length: 36 * 18 }, (_, at) => 85 - 10 * Math.floor(at / 36));
  const survey = { heights, size: [36, 18], northWest: [-175, 85], degrees: 10 } as const;
  const planet = new World({ text: SURVEY, set: { "planet.radius": 5000 }, inputs: { survey } });
  assertNear(planet.probe([[0, 1, 1]])[0]?.height, 45, 0.01);
});

test("heights, probes, rays and water follow a ramp's formula", () => {
  const world = new World({ text: RAMP });
  assert.deepEqual(
    world.heights({ origin: [-1, 0], size: [3, 1], spacing: 50 }, { exact: true }),
    Float32Array.of(-5, 0, 5),
  );
  assert.deepEqual(world.heightsAt(Float64Array.of(20, 7, -40, 0)), Float32Array.of(2, -4));
  const [wet, dry] = world.probe([
    [-20, 0, 0],
    [50, 0, 0],
  ]);
  assert.deepEqual([wet?.waterSurface, dry?.waterSurface, dry?.position], [1, undefined, [50, 5, 0]]);
  assertNear(dry?.normal[0], -0.1 / Math.hypot(1, 0.1));
  assert.equal(
    dry?.weights.indexOf(Math.max(...dry.weights)),
    world.describe().biomes.findIndex(({ name }) => name === dry?.biome),
  );
  assertNear(world.cast([0, 30, 0], [1, 0, 0], 1000)?.position[0], 300, 0.01);
  assert.equal(world.cast([0, 30, 0], [-1, 0, 0], 1000), undefined);

  const patch = world.patch(world.nodeAt([9, 0, 0], world.describe().spacings.length - 1));
  for (const { water, positions, origin } of [world.chunk(chunkRegion([0, 3], 16, 1), { skirt: 2 }), patch]) {
    assert.equal(water?.positions.length, positions.length);
    water.depths.forEach((depth, at) => {
      const x = origin[0] + positions[3 * at]!;
      if (x > 10) return assert(depth < 0);
      assertNear(depth, 1 - x / 10);
      assertNear(water.positions[3 * at + 1], 1);
    });
  }
  assert.equal(world.chunk(chunkRegion([4, 0], 16, 1)).water, undefined);
});

test("a chunk takes on a coarser neighbour's edge", () => {
  const world = new World({ text: BUILT });
  const edge = (x: number, options: object, side: number) => {
    const { indices, positions } = world.chunk(chunkRegion([x, 9], 16, 2), options);
    const used = [...new Set(indices)].filter((at) => positions[3 * at] === side);
    return used.map((at) => `${positions[3 * at + 1]} at ${positions[3 * at + 2]}`).sort();
  };
  assert.equal(edge(1, { step: 4 }, 0).length, 5);
  assert.deepEqual(edge(0, { neighbours: { east: 4 } }, 32), edge(1, { step: 4 }, 0));
});

test("a plant's matrix stands it at its foot, far from the origin too", () => {
  const world = new World({ text: BUILT });
  const { origin, plants } = world.chunk(chunkRegion([20_000_000, 3], 32, 2));
  const { kind, ids, matrices, positions, scales } = plants[0]!;
  assert(ids.some((id) => id > 2n ** 53n));
  ids.forEach((_, at) => {
    for (const axis of [0, 1, 2] as const)
      assertNear(origin[axis] + matrices[16 * at + 12 + axis]!, positions[3 * at + axis]!);
    assertNear(Math.hypot(...matrices.subarray(16 * at, 16 * at + 3)), scales[at]!);
  });
  const { name, height, standIn } = world.describe().kinds[kind]!;
  assert.equal(name, "fir");
  assertNear(Math.max(...standIn.positions.filter((_, at) => at % 3 === 1)), height, 0.05 * height);
});

test("rivers run downhill, and are wet", () => {
  const world = new World({ preset: "island", set: { "region.size": 129 } });
  const rivers = world.rivers(world.describe().region);
  assert(rivers.length > 0);
  for (const { points, widths } of rivers) assert(points.length === 3 * widths.length && points[1]! >= points.at(-2)!);
  const sources = rivers.map(({ points }): Vec3 => [points[3]!, 0, points[5]!]);
  assert(world.probe(sources).some(({ waterSurface, speed }) => waterSurface !== undefined && speed > 0));
});

test("an edit makes a new world, and says which chunks it changed", () => {
  const before = new World({ text: BUILT });
  const [here, far] = [chunkRegion([5, 5], 16, 2), chunkRegion([50, 5], 16, 2)];
  const { ids, positions } = before.chunk(far).plants[0]!;
  const dug = before.edit([{ kind: "lower", centre: [170, 0, 170], radius: 8, metres: 3 }]);
  assertNear(dug.heightAt(170, 170), before.heightAt(170, 170) - 3, 0.01);
  assert.deepEqual(dug.changedSince(before, [here, far]), [true, false]);
  const felled = dug.edit([{ kind: "fell", position: [positions[0]!, 0, positions[2]!], id: ids[0]! }]);
  assert.deepEqual(felled.chunk(far).plants[0]?.ids, ids.slice(1));
});

test("progress is reported, and throwing from it cancels", () => {
  const [recipe, shares] = [{ preset: "island", set: { "region.size": 129 } }, [] as number[]];
  new World(recipe, { onProgress: (done) => shares.push(done) }).free();
  assert(shares.length > 3 && shares.every((done) => done >= 0 && done <= 1));
  const [stop, calls] = [new Error("stop"), [] as number[]];
  const onProgress = (done: number) => {
    calls.push(done);
    throw stop;
  };
  assert.throws(() => new World(recipe, { onProgress }), stop);
  assert(calls.length < shares.length / 2);
});

test("the deepest recipe that is allowed fits on the stack", () => {
  const chain = (depth: number) => {
    const layers = Array.from(
      { length: depth },
      (_, at) => `layers.l${at + 1} = { kind = "warp", source = "l${at}", by = "l0" }`,
    );
    return {
      text: `version = 2\nterrain = { height = "l${depth}", range = [0, 1] }\nlayers.l0 = { kind = "perlin", wavelength = 9 }\n${layers.join("\n")}`,
    };
  };
  let depth = 1;
  const error = errorOf(() => {
    for (;;) checkRecipe(chain(++depth));
  });
  assert.equal(error.kind, "limit", error.message);
  assert(new World(chain(depth - 1)).heights(chunkRegion([0, 0], 64, 1)).every(Number.isFinite));
});

test("bad input names its cause, and leaves the world sound", () => {
  const [world, region] = [new World({ text: BUILT }), chunkRegion([0, 0], 8, 1)];
  const wrong = (value: unknown) => value as never;
  const brush = { centre: [0, 0, 0], radius: 4 } as const;
  const cases: [RegExp, () => unknown][] = [
    [/`preset` or a `text`/, () => new World(wrong({}))],
    [/`recipe` is "forest"; expected an object/, () => new World(wrong("forest"))],
    [/Did you mean `forest`/, () => new World({ preset: "forrest" })],
    [/`recipe.seed`/, () => new World({ preset: "forest", seed: 2 ** 53 })],
    [/`recipe.seed`/, () => new World({ preset: "forest", seed: -1n })],
    [/`recipe.seed`/, () => new World({ preset: "forest", seed: 2n ** 64n })],
    [/`options.cacheBytes` is -1/, () => new World({ text: BUILT }, { cacheBytes: -1 })],
    [/survey/, () => new World({ text: SURVEY })],
    [
      /`recipe.inputs.survey.heights` is a list of 1/,
      () => new World({ text: SURVEY, inputs: { survey: { ...region, heights: wrong([1]) } } }),
    ],
    [/length, 80/, () => new World({ text: SURVEY, inputs: { survey: { ...region, heights: new Float32Array(80) } } })],
    [/too long/, () => new World({ text: " ".repeat(2 ** 20 + 1) })],
    [/`x` is NaN/, () => world.heightAt(NaN, 0)],
    [/`z` is missing/, () => world.heightAt(0, wrong(undefined))],
    [/x, z pairs/, () => world.heightsAt(new Float64Array(3))],
    [/`region.origin.0` is 0.5/, () => world.heights({ ...region, origin: [0.5, 0] })],
    [/`region.size.1` is -1/, () => world.heights({ ...region, size: [1, -1] })],
    [/at most 67125249/, () => world.heights({ ...region, size: [30000, 30000] })],
    [/at most 4198401/, () => world.chunk({ ...region, size: [4097, 4097] })],
    [/`options.plant` is not known/, () => world.chunk(region, wrong({ plant: false }))],
    [/`step` is 3/, () => world.chunk(region, { step: 3 })],
    [/`level` is 29/, () => world.patch({ level: 29, index: [0, 0] })],
    [/a node of the world's tree/, () => world.patch({ face: 2, level: 0, index: [0, 0] })],
    [/`points.0` is 1.0; expected an array of 3/, () => world.probe(wrong([1, 2, 3]))],
    [/at most 1048576/, () => world.probe(new Array<Vec3>(2 ** 31))],
    [/`direction`/, () => world.cast([0, 0, 0], [0, 0, 0], 1)],
    [/`strokes.0.kind` is "dig"/, () => world.edit([wrong({ kind: "dig" })])],
    [/`strokes.0.biome` is "lava"/, () => world.edit([{ ...brush, kind: "paint", biome: "lava" }])],
    [/`radius`/, () => world.edit([{ ...brush, kind: "smooth", radius: 1e9 }])],
    [/edits/, () => world.withEdits(world.saveEdits().slice(0, -1))],
  ];
  const before = world.chunk(region);
  for (const [message, work] of cases) assert.match(errorOf(work).message, message);
  assert.deepEqual(world.chunk(region), before);
});
