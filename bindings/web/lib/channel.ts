// Calls the functions of `worker.ts` in a worker of the browser's or of Node's.

import { CuestaError, type ErrorDetails } from "./error.js";
import type { Service } from "./worker.js";

export interface Request {
  id: number;
  name: keyof Service;
  args: unknown[];
}

export type Reply = { id: number } & (
  { progress: number } | { value: unknown } | { message: string; details: ErrorDetails | undefined }
);

interface Call {
  resolve(value: unknown): void;
  reject(error: unknown): void;
  onProgress: ((done: number) => void) | undefined;
}

export class Channel {
  readonly #worker: { postMessage(message: Request): void; terminate(): unknown };
  readonly #calls = new Map<number, Call>();
  #lastId = 0;
  #ending: Error | undefined;

  constructor() {
    const isNode = typeof Worker === "undefined" && typeof process === "object";
    if (isNode) {
      const threads = process.getBuiltinModule("node:worker_threads");
      // The program's own flags, such as --input-type, may not suit a worker.
      const worker = new threads.Worker(new URL(WORKER_FILE, import.meta.url), { execArgv: [] });
      worker.on("message", (reply: Reply) => this.#receive(reply));
      worker.on("error", (error) => this.close(error));
      this.#worker = worker;
    } else {
      // Bundlers look for exactly this form.
      const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
      worker.onmessage = (event: MessageEvent<Reply>) => this.#receive(event.data);
      worker.onerror = (event) =>
        this.close(new Error(`cuesta's worker stopped: ${event.message || "it did not load"}`));
      this.#worker = worker;
    }
  }

  /** The number of calls that have not been answered. */
  get load(): number {
    return this.#calls.size;
  }

  /** Calls are answered in order. If `onProgress` throws, the call fails at once, though the worker carries on with it. */
  call<Name extends keyof Service>(
    name: Name,
    args: Parameters<Service[Name]>,
    onProgress?: (done: number) => void,
  ): Promise<Awaited<ReturnType<Service[Name]>>> {
    return new Promise((resolve, reject) => {
      if (this.#ending) throw this.#ending;
      const id = ++this.#lastId;
      this.#worker.postMessage({ id, name, args });
      this.#calls.set(id, { resolve, reject, onProgress });
    });
  }

  /** Stops the worker, whatever it is doing. Calls that are waiting, and any later ones, fail with `reason`. */
  close(reason: Error): void {
    this.#ending ??= reason;
    this.#worker.terminate();
    for (const call of this.#calls.values()) call.reject(reason);
    this.#calls.clear();
  }

  #receive(reply: Reply): void {
    const call = this.#calls.get(reply.id);
    if (!call) return;
    if ("progress" in reply) {
      try {
        return call.onProgress?.(reply.progress);
      } catch (error) {
        call.reject(error);
      }
    } else if ("value" in reply) {
      call.resolve(reply.value);
    } else if (reply.details) {
      call.reject(new CuestaError(reply.message, reply.details));
    } else {
      // Such as running out of memory, after which the module's state cannot be trusted.
      this.close(new Error(`cuesta's worker stopped: ${reply.message}`));
    }
    this.#calls.delete(reply.id);
  }
}

/** By name, so that a bundler does not also copy the worker as a plain file. */
const WORKER_FILE = "./worker.js";
