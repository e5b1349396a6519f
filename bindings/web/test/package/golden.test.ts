// The package gives Rust's bits. Each case repeats one in conformance/src, and its hash comes from conformance/golden.txt.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { type Chunk, chunkRegion, init, presets, type Stroke, type Vec3, WorkerWorld, World } from "cuesta";
import { BUILT } from "./recipes.js";

await init();
const golden = readFileSync(process.env.CUESTA_GOLDEN ?? "../../conformance/golden.txt", "utf8").split("\n");

/** Checks the FNV-1a hash of the arrays' bytes. */
function assertGolden(name: string, ...arrays: ArrayBufferView[]): void {
  let hash = 0xcbf29ce484222325n;
  for (const { buffer, byteOffset, byteLength } of arrays) {
    for (const byte of new Uint8Array(buffer, byteOffset, byteLength))
      hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  assert.equal(
    `${hash.toString(16).padStart(16, "0")} ${name}`,
    golden.find((line) => line.endsWith(` ${name}`)),
  );
}

function assertGoldenCover(name: string, { maps, plants }: Chunk): void {
  assert(maps);
  assertGolden(
    `world/${name}/maps`,
    maps.slopes,
    maps.moisture,
    maps.temperatures,
    maps.precipitation,
    maps.colours,
    ...maps.weights,
  );
  const instances = plants.flatMap(({ kind, ids, rotations, scales, positions }) =>
    Array.from(ids, (id, at) => {
      const pose = Float64Array.of(
        ...rotations.subarray(4 * at, 4 * at + 4),
        scales[at]!,
        ...positions.subarray(3 * at, 3 * at + 3),
      );
      return { id, words: [pose, BigUint64Array.of(id, BigInt(kind))] };
    }),
  );
  instances.sort((a, b) => (a.id < b.id ? -1 : 1));
  if (instances.length > 0) assertGolden(`world/${name}/plants`, ...instances.flatMap(({ words }) => words));
}

for (const name of [
  "island",
  "alps",
  "highlands",
  "forest",
  "meadow",
  "lakes",
  "mesas",
  "mesagen",
  "moon",
  "asteroid",
  "planet",
]) {
  test(`the heights, maps, plants and rays of ${name} are golden`, () => {
    const isBounded = presets().some((preset) => preset.name === name && preset.text.includes("\n[map]"));
    const world = new World({ preset: name, set: isBounded ? { "region.size": 97 } : {} });
    const { shape, kinds, spacings, cells } = world.describe();
    const wide = chunkRegion([-1, 0], 32, 700);
    assertGolden(`world/${name}/wide`, world.heights(wide));
    assertGolden(`world/${name}/faded`, world.heights(wide, { footprint: 700 }));
    assertGolden(`world/${name}/faded`, world.withFootprint(700).heights(wide));
    assertGolden(`world/${name}/distant`, world.heights(chunkRegion([-62_500_000, 62_500_000], 32, 0.5)));

    let chunk: Chunk;
    if (shape.kind === "planet") {
      const direction: Vec3 = [Math.cos(0.8) * Math.sin(0.3), Math.sin(0.8), Math.cos(0.8) * Math.cos(0.3)];
      chunk = world.patch(world.nodeAt(direction, spacings.length - 3), { maps: true, shortestPlant: 0 });
      // The golden patch does not morph, and so has only its grid and the first ring of border vertices.
      assertGolden(`world/${name}/patch`, chunk.positions.subarray(0, 3 * ((cells + 1) ** 2 + 2 * cells)));
    } else {
      const [first, z, spacing] = shape.kind === "square" ? [4, 14, shape.size / 800] : [-1, 2, 5];
      let x = first;
      do chunk = world.chunk(chunkRegion([x++, z], 24, spacing), { maps: true });
      while (kinds.length > 0 && chunk.plants.length === 0 && x < first + 32);
    }
    assert.equal(chunk.plants.length > 0, kinds.length > 0);
    assertGoldenCover(name, chunk);

    const start = world.probe([[300, 500, -200]])[0]!;
    const above = (axis: 0 | 1 | 2) => start.position[axis] + 9 * start.normal[axis];
    const hit = world.cast([above(0), above(1), above(2)], [-0.3, -1, 0.2], 100);
    assertGolden(
      `world/${name}/ray`,
      ...(hit ? [hit, start] : [start]).map(({ normal, height }) => Float32Array.of(...normal, height)),
    );
  });
}

test("worlds with rivers are golden, in a worker", async () => {
  const near = { origin: [8200, 4200], size: [24, 20], spacing: 2.5 } as const;
  const smallEarth = { "planet.radius": 160000, "climate.rows": 12, "plates.cells": 24, "rivers.cell_size": 10000 };
  for (const [name, recipe, region] of [
    ["rivers/wide", { preset: "rivers", set: { "rivers.basin_size": 50000 } }, chunkRegion([0, 0], 24, 400)],
    ["continent/near", { preset: "continent", set: { "rivers.basin_size": 1024 } }, near],
    ["earth/wide", { preset: "earth", set: smallEarth }, { origin: [0, -4], size: [16, 8], spacing: 20000 }],
  ] as const) {
    const world = await WorkerWorld.open(recipe, { cacheBytes: 1 << 24 });
    assertGolden(`world/${name}`, await world.heights(region).finally(() => world.close()));
  }
});

test("saved edits are golden, on a plane and a planet", () => {
  for (const [name, planet] of [
    ["plane", ""],
    ["planet", "planet.radius = 600"],
  ]) {
    const world = new World({ text: BUILT + planet });
    const at = (x: number, z: number): Vec3 => (planet ? [x, -z, 600] : [x, 0, z]);
    const strokes: Stroke[] = [
      { kind: "raise", centre: at(5, 7), radius: 9, metres: 2.5 },
      { kind: "flatten", centre: at(20, 9), radius: 7, height: 3, strength: 0.6 },
      { kind: "smooth", centre: at(14, 20), radius: 10, hardness: 0.2 },
      { kind: "paint", centre: at(9, 25), radius: 12, biome: world.describe().biomes[1]!.name },
    ];
    const saved = world.edit(strokes).saveEdits();
    assertGolden(`earthworks/${name}/saved`, saved);
    if (planet) continue;
    const { maps, plants, indices } = world.withEdits(saved).chunk(chunkRegion([0, 0], 20, 2), { maps: true });
    const feet = plants.map(({ positions }) => Float32Array.from(positions));
    assertGolden("earthworks/plane/edited", maps!.heights, maps!.colours, ...feet, Float32Array.from(indices));
  }
});
