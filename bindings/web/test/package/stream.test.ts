// Worlds in workers, and streams. The engine here draws nothing: it checks the calls that it gets.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  chunkRegion,
  CuestaError,
  type Engine,
  init,
  type Patch,
  type Recipe,
  Stream,
  type Vec3,
  WorkerWorld,
  World,
} from "cuesta";
import { BUILT } from "./recipes.js";

await init();
const FLAT = { text: BUILT, set: { "lod.range": 600 } };
const ROUND = { text: BUILT.replace(/\n.*'hole'.*/, ""), set: { "planet.radius": 600 } };

class Recorder implements Engine<Patch> {
  readonly held = new Set<Patch>();
  readonly shown = new Map<Patch, Uint32Array>();
  created = 0;

  create(patch: Patch): Patch {
    this.created++;
    this.held.add(patch);
    return patch;
  }

  show(patch: Patch, { indices, morphRange }: Parameters<Engine<Patch>["show"]>[1]): void {
    assert(this.held.has(patch));
    assert.equal(morphRange === undefined, patch.node.level === 0);
    this.shown.set(patch, indices);
  }

  hide(patch: Patch): void {
    assert(this.shown.delete(patch));
  }

  free(patch: Patch): void {
    assert(!this.shown.has(patch) && this.held.delete(patch));
  }

  /** The area of what is shown, by the divergence theorem: on a closed surface it sums to nothing. */
  openArea(): number {
    const sum = [0, 0, 0];
    for (const [{ positions }, indices] of this.shown) {
      for (let first = 0; first < indices.length; first += 3) {
        const side = (corner: number, axis: number) =>
          positions[3 * indices[first + corner]! + (axis % 3)]! - positions[3 * indices[first]! + (axis % 3)]!;
        for (const axis of [0, 1, 2])
          sum[axis]! += (side(1, axis + 1) * side(2, axis + 2) - side(1, axis + 2) * side(2, axis + 1)) / 2;
      }
    }
    return Math.hypot(...sum);
  }

  assertShows(world: World): void {
    assert(this.shown.size > 20);
    for (const patch of this.shown.keys()) assert.deepEqual(patch, world.patch(patch.node));
  }
}

async function open(recipe: Recipe, position: Vec3) {
  const [engine, errors] = [new Recorder(), [] as unknown[]];
  const stream = await Stream.open(recipe, {
    workers: 2,
    engine: () => engine,
    onError: (error) => errors.push(error),
  });
  stream.update({ position });
  return { engine, stream, errors };
}

test("a world in a worker answers as one here does, errors too", async (t) => {
  const [here, there] = [new World(FLAT), await WorkerWorld.open(FLAT)];
  t.after(() => there.close());
  const [region, points] = [
    chunkRegion([0, 0], 20, 2),
    [
      [24, 0, 22],
      [5, 0, 5],
    ] as Vec3[],
  ];
  assert.deepEqual(there.info, here.describe());
  await assert.rejects(
    there.chunk(region, { step: 3 }),
    (error) => error instanceof CuestaError && error.key === "step",
  );
  assert.deepEqual(await there.chunk(region, { maps: true }), here.chunk(region, { maps: true }));
  assert.deepEqual(await there.heightsAt(Float64Array.of(3, 4)), Float32Array.of(here.heightAt(3, 4)));
  assert.deepEqual(await there.cast([5, 99, 5], [0, -1, 0], 200), here.cast([5, 99, 5], [0, -1, 0], 200));
  assert.deepEqual(
    (await there.probe(points)).map(({ isHole }) => isHole),
    [true, false],
  );
  there.close();
  await assert.rejects(there.saveEdits(), /closed/);
});

test("sites stand on level ground, and roads end at them", async (t) => {
  const world = await WorkerWorld.open({ preset: "meadow", set: { "sites.kinds.farm.radius": 30, "roads.width": 5 } });
  t.after(() => world.close());
  const sites = await world.sites({ size: [6, 6], spacing: 1000 });
  const { id, kind, position, radius } = sites[0]!;
  assert.deepEqual([kind, radius], ["farm", 30]);
  const [height] = await world.heightsAt(Float64Array.of(position[0] + 5, position[2]));
  assert(Math.abs(height! - position[1]) < 0.01);

  const { cells, spacings } = world.info;
  const across = (metres: number) => Math.floor(metres / (cells * spacings.at(-1)!));
  const node = { level: spacings.length - 1, index: [across(position[0]), across(position[2])] } as const;
  assert.deepEqual(await world.sites(node), [sites[0]]);
  const roads = await world.roads({
    origin: [Math.round(position[0]) - 50, Math.round(position[2]) - 50],
    size: [100, 100],
    spacing: 1,
  });
  const road = roads.find((road) => road.sites?.includes(id))!;
  const [x, , z] = road.sites?.[0] === id ? road.points : road.points.slice(-3);
  assert(road.width === 5 && Math.hypot(x! - position[0], z! - position[2]) <= radius + 5);
  assert((await world.roads(node)).every((near) => roads.some((known) => known.id === near.id)));
});

test("opening reports progress and errors, and can be stopped", async () => {
  const stop = new AbortController();
  await assert.rejects(
    WorkerWorld.open({ preset: "island" }, { signal: stop.signal, onProgress: () => stop.abort() }),
    { name: "AbortError" },
  );
  const engine = () => new Recorder();
  await assert.rejects(
    Stream.open({ text: "\nversion = ?" }, { engine }),
    (error) => error instanceof CuestaError && error.location?.line === 2,
  );
  await assert.rejects(Stream.open(FLAT, { engine, workers: 0 }), /`options.workers` is 0/);
  await assert.rejects(Stream.open(FLAT, { engine, workers: 1, detail: -1 }), /is -1/);
});

test("a streamed planet is closed, however the camera moves", async (t) => {
  const { engine, stream, errors } = await open(ROUND, [0, 0, 620]);
  t.after(() => stream.close());
  await stream.settled();
  const world = new World(ROUND);
  for (let step = 1; step <= 30; step++) {
    stream.update({ position: [620 * Math.sin(step / 10), 30, 620 * Math.cos(step / 10)] });
    // Both workers are left with jobs, of which some go stale.
    await stream.probe([]);
    assert(engine.openArea() < 0.05, `${engine.openArea()} square metres are open`);
  }
  const landing = world.probe([[1, 2, -9]])[0]!.position;
  stream.update({ position: landing });
  await stream.settled();
  assert(engine.openArea() < 0.05);
  engine.assertShows(world);
  const under = world.nodeAt(landing, stream.info.spacings.length - 1);
  assert([...engine.shown.keys()].some(({ node }) => JSON.stringify(node) === JSON.stringify(under)));
  assert(new Set(engine.shown.values()).size < engine.shown.size / 2, "indices are shared");
  assert(engine.held.size < engine.created, "some were freed");
  stream.close();
  assert.deepEqual([engine.held.size, stream.pending, errors], [0, 0, []]);
});

test("streamed holes stay open at any seams", async (t) => {
  const { engine, stream } = await open(FLAT, [24, 5, 22]);
  t.after(() => stream.close());
  const [world, met] = [new World(FLAT), new Set<string>()];
  for (const x of [24, 130, 170, 210]) {
    stream.update({ position: [x, 5, 22] });
    await stream.settled();
    for (const [{ node, holeDistances }, indices] of engine.shown) {
      if (!holeDistances) continue;
      // The library's own patch has these triangles, for one of the ways that its sides can meet coarser or finer ones.
      const sides = Array.from({ length: 256 }, (_, mask) => mask);
      const seams = [...sides, ...sides.map((mask) => mask << 8)].find(
        (seams) => String(world.patch(node, { seams, plants: false }).indices) === String(indices),
      );
      assert(seams !== undefined && indices.length < 6 * 16 * 16);
      met.add(`${node.level} ${seams}`);
    }
  }
  assert(met.size >= 3);
});

test("edits reach the patches that they change, and can be undone", async (t) => {
  const { engine, stream, errors } = await open(FLAT, [100, 20, 100]);
  t.after(() => stream.close());
  await stream.settled();
  const [world, unedited, before] = [new World(FLAT), await stream.saveEdits(), engine.created];
  const strokes = [0, 1, 2].map(
    (at) => ({ kind: "raise", centre: [100 + 9 * at, 0, 100], radius: 8, metres: 5 }) as const,
  );
  for (const stroke of strokes) await stream.edit([stroke]);
  await stream.settled();
  engine.assertShows(world.edit(strokes));
  assert(engine.created > before && engine.created < 1.5 * before);
  await stream.setEdits(unedited);
  await stream.settled();
  engine.assertShows(world);
  assert.deepEqual(errors, []);
});

test("a stream outlives a bad viewer, and reports patches that fail", async (t) => {
  const { engine, stream, errors } = await open(FLAT, [NaN, 0, 0]);
  t.after(() => stream.close());
  await assert.rejects(stream.settled(), /`viewers.0.position.0` is NaN/);
  stream.update({ position: [0, 50, 0] });
  await stream.settled();
  assert(engine.shown.size > 0);

  const onError = (error: unknown) => errors.push(error);
  const failing = await Stream.open(FLAT, { workers: 1, engine: () => new Recorder(), shortestPlant: NaN, onError });
  t.after(() => failing.close());
  failing.update({ position: [0, 50, 0] });
  await failing.settled();
  assert.match(String(errors.at(-1)), /shortestPlant/);
});

test("a stream stops if its engine throws", async () => {
  const [engine, fault] = [new Recorder(), new Error("no memory on the card")];
  engine.create = () => assert.fail(fault);
  const errors: unknown[] = [];
  const stream = await Stream.open(FLAT, { workers: 1, engine: () => engine, onError: (error) => errors.push(error) });
  stream.update({ position: [0, 50, 0] });
  await assert.rejects(stream.settled(), fault);
  assert.deepEqual(errors, [fault]);
});
