// Keeps a world's patches round the cameras.
//
// The library's scheduler needs a world, and building one can take seconds, so even the scheduler lives in a worker.
// This thread only carries its jobs to the workers that build patches, carries their reports back, and tells the
// engine what to draw.

import type { Channel } from "./channel.js";
import type { Step } from "./cuesta.js";
import { CuestaError } from "./error.js";
import type * as T from "./types.js";
import { type OpenOptions, openChannels, WorkerWorld } from "./worker-world.js";
import type { Report } from "./worker.js";

/** Each worker has a world and a cache of its own, so more than this cost memory and gain little. Chosen. */
const USUAL_MOST_WORKERS = 4;
const MOST_WORKERS = 64;
/** Enough to keep a worker busy for the frame or two that its reports take to become new jobs. Tuned. */
const JOBS_FOR_EACH_WORKER = 12;
/** New edits are taken up in one step, and their jobs may come only in the next. */
const MOST_IDLE_STEPS = 2;

/** How a patch is to be drawn beside its present neighbours. */
export interface Stitching {
  /** Use these in place of the patch's own. Patches with the same seams and no holes get the very same array. */
  indices: Uint32Array;
  /** The distances from the viewer at which a vertex starts to move to its morph target, and arrives. A root has none. */
  morphRange: T.Vec2 | undefined;
}

/** The engine's side of a stream. An `Item` is whatever it makes of a patch. No frame between calls has a hole or a crack. */
export interface Engine<Item> {
  /** Called once for each patch, just before it is first shown. */
  create(patch: T.Patch): Item;
  /** Draw it from now on. This is called again when its neighbours change. */
  show(item: Item, stitching: Stitching): void;
  hide(item: Item): void;
  /** It is hidden, and will not be needed again. */
  free(item: Item): void;
}

export interface StreamOptions<Item> extends OpenOptions, T.DetailOptions, T.ContentOptions {
  /** Called once the world is built, before any patch is. */
  engine(info: T.WorldInfo): Engine<Item>;
  /** How many build patches. By default it is the cores less one, up to 4. One more schedules and answers queries. */
  workers?: number;
  /** Called if a patch fails, whose parent then stays on show, or if streaming stops. The default is `console.error`. */
  onError?: (error: unknown) => void;
}

interface Builder {
  channel: Channel;
  edits?: Uint8Array;
}

/** A `WorkerWorld` that also streams: its edits appear in the patches by themselves. */
export class Stream<Item = unknown> extends WorkerWorld {
  readonly #scheduler: Channel;
  readonly #builders: Builder[];
  readonly #engine: Engine<Item>;
  readonly #content: T.ContentOptions;
  readonly #onError: (error: unknown) => void;

  /** These are all by job. A patch waits in the first until it is shown, and then becomes an item. */
  readonly #patches = new Map<number, T.Patch>();
  readonly #items = new Map<number, Item>();
  readonly #shown = new Set<number>();
  readonly #running = new Set<number>();

  readonly #sharedIndices = new Map<number, Uint32Array>();
  #viewers: readonly T.Viewer[] = [];
  #reports: Report[] = [];
  /** Those that new jobs are built with. */
  #edits: Uint8Array | undefined;
  #pending = 0;
  #stepsOwed = 0;
  #isStepping = false;
  #isClosed = false;
  #waiting: { resolve: () => void; reject: (error: unknown) => void }[] = [];

  private constructor(info: T.WorldInfo, scheduler: Channel, builders: Channel[], options: StreamOptions<Item>) {
    super(info, scheduler);
    const { plants, shortestPlant, maps, onError = console.error } = options;
    this.#scheduler = scheduler;
    this.#builders = builders.map((channel) => ({ channel }));
    this.#engine = options.engine(info);
    this.#content = { plants, shortestPlant, maps };
    this.#onError = onError;
  }

  static override async open<Item>(recipe: T.Recipe, options: StreamOptions<Item>): Promise<Stream<Item>> {
    const { workers = usualWorkers(), detail, outOfView, budget } = options;
    if (!Number.isInteger(workers) || workers < 1 || workers > MOST_WORKERS) {
      const message = `\`options.workers\` is ${workers}; expected a whole number from 1 to ${MOST_WORKERS}`;
      throw new CuestaError(message, {
        kind: "invalid",
        key: "options.workers",
        suggestion: undefined,
        location: undefined,
      });
    }
    const [info, scheduler, ...builders] = await openChannels(recipe, 1 + workers, options);
    try {
      await scheduler.call("schedule", [{ detail, outOfView, budget }]);
      options.signal?.throwIfAborted();
      return new Stream(info, scheduler, builders, options);
    } catch (error) {
      for (const channel of [scheduler, ...builders]) channel.close(error as Error);
      throw error;
    }
  }

  /** The number of patches that are known to be needed, and are not yet built. More follow as those split. */
  get pending(): number {
    return this.#pending;
  }

  /** Says where the cameras are. Call it as often as they move: it never waits, and only the last counts. */
  update(...viewers: T.Viewer[]): void {
    this.#viewers = structuredClone(viewers);
    this.#wake();
  }

  /** Resolves once the newest edits are on show with all the detail that the viewers need, but for patches that failed. */
  settled(): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.#isClosed) throw new Error("the world was closed");
      this.#waiting.push({ resolve, reject });
      this.#wake();
    });
  }

  override async edit(strokes: readonly T.Stroke[]): Promise<void> {
    await super.edit(strokes);
    this.#wake();
  }

  override async setEdits(saved: Uint8Array): Promise<void> {
    await super.setEdits(saved);
    this.#wake();
  }

  /** Stops every worker, and hides and frees every item. */
  override close(): void {
    this.#stop(new Error("the world was closed"));
    for (const job of this.#items.keys()) this.#free(job);
  }

  /** What is on show stays, so that a game can carry on. */
  #stop(reason: unknown): void {
    this.#isClosed = true;
    this.#scheduler.close(reason as Error);
    for (const { channel } of this.#builders) channel.close(reason as Error);
    for (const { reject } of this.#waiting.splice(0)) reject(reason);
    this.#patches.clear();
  }

  #fail(error: unknown): void {
    if (this.#isClosed) return;
    this.#stop(error);
    this.#onError(error);
  }

  #wake(): void {
    this.#stepsOwed = MOST_IDLE_STEPS;
    if (!this.#isStepping && !this.#isClosed) this.#takeSteps().catch((error: unknown) => this.#fail(error));
  }

  /** One step is under way at a time, and what happens meanwhile goes into the next. */
  async #takeSteps(): Promise<void> {
    this.#isStepping = true;
    let step: Step | undefined;
    while (this.#stepsOwed > 0 && !this.#isClosed) {
      const owed = --this.#stepsOwed;
      step = await this.#step();
      if (step && !step.isSettled && step.events.length > 0) this.#stepsOwed = MOST_IDLE_STEPS;
      else if (this.#stepsOwed === owed && (!step || step.isSettled)) this.#stepsOwed = 0;
    }
    this.#isStepping = false;
    // Idle workers with an unsettled scheduler mean that a patch has failed, and nothing more can be done.
    const isDone = step?.isSettled || this.#builders.every(({ channel }) => channel.load === 0);
    if (isDone) for (const { resolve } of this.#waiting.splice(0)) resolve();
  }

  async #step(): Promise<Step | undefined> {
    const viewers = this.#viewers;
    if (viewers.length === 0) return undefined;
    const room = this.#builders.reduce((sum, { channel }) => sum + Math.max(JOBS_FOR_EACH_WORKER - channel.load, 0), 0);
    let step: Step;
    try {
      step = await this.#scheduler.call("step", [this.#reports.splice(0), viewers, room]);
    } catch (error) {
      // A bad viewer changes nothing, and the next one may be good.
      if (!(error instanceof CuestaError)) throw error;
      if (viewers === this.#viewers) {
        this.#viewers = [];
        for (const { reject } of this.#waiting.splice(0)) reject(error);
      }
      this.#onError(error);
      return undefined;
    }
    if (this.#isClosed) return undefined;
    this.#pending = step.pending;
    this.#edits = step.edits ?? this.#edits;
    for (const { job, node } of step.jobs) this.#build(job, node).catch((error: unknown) => this.#fail(error));
    for (const event of step.events) if (!this.#isClosed) this.#obey(event);
    return step;
  }

  async #build(job: number, node: T.Node): Promise<void> {
    const builder = this.#builders.reduce((best, next) => (next.channel.load < best.channel.load ? next : best));
    if (this.#edits && builder.edits !== this.#edits) {
      builder.edits = this.#edits;
      builder.channel.call("setEdits", [this.#edits]).catch((error: unknown) => this.#fail(error));
    }
    this.#running.add(job);
    const patch = await builder.channel.call("patch", [node, this.#content]).catch((error: unknown) => {
      if (!(error instanceof CuestaError)) throw error;
      this.#onError(error);
    });
    if (this.#running.delete(job)) {
      if (patch) this.#patches.set(job, patch);
      this.#reports.push(
        patch ? { job, patch: { heightRange: patch.heightRange, holeDistances: patch.holeDistances } } : { job },
      );
    }
    this.#wake();
  }

  #obey(event: Step["events"][number]): void {
    const { job } = event;
    if (event.kind === "show") {
      const patch = this.#patches.get(job);
      if (patch) this.#items.set(job, this.#engine.create(patch));
      this.#patches.delete(job);
      if (event.sharedIndices) this.#sharedIndices.set(event.seams, event.sharedIndices);
      const indices = event.ownIndices ?? this.#sharedIndices.get(event.seams)!;
      this.#shown.add(job);
      this.#engine.show(this.#items.get(job)!, { indices, morphRange: event.morphRange });
    } else if (event.kind === "hide") {
      this.#hide(job);
    } else {
      // A cancelled job may have finished while its step was under way.
      this.#running.delete(job);
      this.#free(job);
    }
  }

  #hide(job: number): void {
    if (this.#shown.delete(job)) this.#engine.hide(this.#items.get(job)!);
  }

  #free(job: number): void {
    this.#hide(job);
    this.#patches.delete(job);
    const item = this.#items.get(job);
    if (this.#items.delete(job)) this.#engine.free(item as Item);
  }
}

function usualWorkers(): number {
  const cores =
    typeof navigator === "object"
      ? navigator.hardwareConcurrency
      : process.getBuiltinModule("node:os").availableParallelism();
  return Math.max(1, Math.min(cores - 1, USUAL_MOST_WORKERS));
}
