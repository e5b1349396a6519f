// The worker of a `WorkerWorld` or a `Stream`. It holds one world, and answers a `Channel`'s calls in order.

import type { Reply, Request } from "./channel.js";
import instantiate, { Scheduler, World } from "./cuesta.js";
import { CuestaError } from "./error.js";
import type * as T from "./types.js";

/** The least step in progress that is worth a message. */
const PROGRESS_STEP = 0.01;

/** A job that has ended. One that failed has no patch. */
export interface Report {
  job: number;
  patch?: Pick<T.Patch, "heightRange" | "holeDistances">;
}

let world: World;
let scheduler: Scheduler | undefined;
/** Reports for the call that is being answered. */
let onProgress: (done: number) => void;

function replaceWorld(edited: World): void {
  world.free();
  world = edited;
  scheduler?.setEdits(world);
}

const service = {
  async open(module: object, recipe: T.Recipe, cacheBytes: number | undefined) {
    await instantiate({ module_or_path: module });
    world = new World(recipe, { onProgress, cacheBytes });
    return world.describe();
  },
  heights: (region: T.Region, options: T.HeightsOptions) => world.heights(region, { ...options, onProgress }),
  heightsAt: (positions: Float64Array) => world.heightsAt(positions),
  chunk: (region: T.Region, options?: T.ChunkOptions) => world.chunk(region, options),
  patch: (node: T.Node, options?: T.PatchOptions) => world.patch(node, options),
  probe: (points: readonly T.Vec3[]) => world.probe(points),
  cast: (origin: T.Vec3, direction: T.Vec3, range: number) => world.cast(origin, direction, range),
  rivers: (region: T.Region) => world.rivers(region),
  sites: (area: T.Region | T.Node) => world.sites(area),
  roads: (area: T.Region | T.Node) => world.roads(area),
  edit: (strokes: readonly T.Stroke[]) => replaceWorld(world.edit(strokes)),
  setEdits: (saved: Uint8Array) => replaceWorld(world.withEdits(saved)),
  saveEdits: () => world.saveEdits(),
  schedule(options: T.DetailOptions) {
    scheduler = new Scheduler(world, options);
  },
  step(reports: Report[], viewers: readonly T.Viewer[], room: number) {
    if (!scheduler) throw new Error("`step` came before `schedule`");
    for (const { job, patch } of reports) {
      if (patch) scheduler.finish(job, ...patch.heightRange, patch.holeDistances);
      else scheduler.fail(job);
    }
    return scheduler.step(viewers, room);
  },
};

export type Service = typeof service;

/** The buffers of all the typed arrays in a result. They are moved to the other thread, and not copied. */
function buffersIn(value: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return [value.buffer as ArrayBuffer];
  return typeof value === "object" && value ? Object.values(value).flatMap(buffersIn) : [];
}

const port = (typeof self === "object" ? self : process.getBuiltinModule("node:worker_threads").parentPort) as {
  postMessage(reply: Reply, transfer?: ArrayBuffer[]): void;
  onmessage: ((event: MessageEvent<Request>) => void) | null;
};

async function answer({ id, name, args }: Request): Promise<void> {
  let reported = -Infinity;
  onProgress = (progress) => {
    if (progress < reported + PROGRESS_STEP) return;
    reported = progress;
    port.postMessage({ id, progress });
  };
  try {
    const value = await (service[name] as (...args: unknown[]) => unknown)(...args);
    port.postMessage({ id, value }, buffersIn(value));
  } catch (error) {
    if (!(error instanceof CuestaError)) return port.postMessage({ id, message: String(error), details: undefined });
    const { message, kind, key, suggestion, location } = error;
    port.postMessage({ id, message, details: { kind, key, suggestion, location } });
  }
}

let lastAnswer = Promise.resolve();
port.onmessage = ({ data }) => {
  lastAnswer = lastAnswer.then(() => answer(data));
};
