// A world in a worker.

import { Channel } from "./channel.js";
import { load } from "./init.js";
import type * as T from "./types.js";

export interface OpenOptions extends T.WorldOptions {
  /** Stops the opening, and its workers. Once it is open, use `close`. */
  signal?: AbortSignal;
}

/** Starts `count` workers that each build the world, and gives them once all have. Progress is that of the slowest. */
export async function openChannels(
  recipe: T.Recipe,
  count: number,
  { onProgress, signal, cacheBytes }: OpenOptions,
): Promise<[T.WorldInfo, Channel, ...Channel[]]> {
  const module = await load();
  signal?.throwIfAborted();
  const channels: [Channel, ...Channel[]] = [new Channel(), ...Array.from({ length: count - 1 }, () => new Channel())];
  const stop = (reason: unknown) => channels.forEach((channel) => channel.close(reason as Error));
  const abort = () => stop(signal?.reason);
  signal?.addEventListener("abort", abort);
  const shares = channels.map(() => 0);
  const open = (channel: Channel, index: number) =>
    channel.call("open", [module, recipe, cacheBytes], (done) => {
      shares[index] = done;
      onProgress?.(Math.min(...shares));
    });
  try {
    const [info] = await Promise.all(channels.map(open));
    return [info!, ...channels];
  } catch (error) {
    stop(error);
    throw error;
  } finally {
    signal?.removeEventListener("abort", abort);
  }
}

/**
 * A `World` in a worker of its own, so that no call blocks. Calls are answered in order.
 *
 * Unlike a `World`, it changes when it is edited. To undo, go back to what `saveEdits` gave.
 */
export class WorkerWorld {
  /** What `World.describe` gives. */
  readonly info: T.WorldInfo;
  readonly #channel: Channel;

  protected constructor(info: T.WorldInfo, channel: Channel) {
    this.info = info;
    this.#channel = channel;
  }

  static async open(recipe: T.Recipe, options: OpenOptions = {}): Promise<WorkerWorld> {
    const [info, channel] = await openChannels(recipe, 1, options);
    return new WorkerWorld(info, channel);
  }

  heights(region: T.Region, { onProgress, ...options }: T.HeightsOptions = {}): Promise<Float32Array> {
    return this.#channel.call("heights", [region, options], onProgress);
  }

  heightsAt(positions: Float64Array): Promise<Float32Array> {
    return this.#channel.call("heightsAt", [positions]);
  }

  chunk(region: T.Region, options?: T.ChunkOptions): Promise<T.Chunk> {
    return this.#channel.call("chunk", [region, options]);
  }

  patch(node: T.Node, options?: T.PatchOptions): Promise<T.Patch> {
    return this.#channel.call("patch", [node, options]);
  }

  probe(points: readonly T.Vec3[]): Promise<T.Probe[]> {
    return this.#channel.call("probe", [points]);
  }

  cast(origin: T.Vec3, direction: T.Vec3, range: number): Promise<T.Ground | undefined> {
    return this.#channel.call("cast", [origin, direction, range]);
  }

  rivers(region: T.Region): Promise<T.River[]> {
    return this.#channel.call("rivers", [region]);
  }

  sites(area: T.Region | T.Node): Promise<T.Site[]> {
    return this.#channel.call("sites", [area]);
  }

  roads(area: T.Region | T.Node): Promise<T.Road[]> {
    return this.#channel.call("roads", [area]);
  }

  /** Makes all of the strokes, or on an error none. */
  edit(strokes: readonly T.Stroke[]): Promise<void> {
    return this.#channel.call("edit", [strokes]);
  }

  /** Puts saved edits in place of its own. */
  setEdits(saved: Uint8Array): Promise<void> {
    return this.#channel.call("setEdits", [saved]);
  }

  saveEdits(): Promise<Uint8Array> {
    return this.#channel.call("saveEdits", []);
  }

  /** Stops the worker at once, and fails any calls that are waiting. Until then, Node does not exit. */
  close(): void {
    this.#channel.close(new Error("the world was closed"));
  }
}
