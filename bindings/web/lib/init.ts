// Loads the WebAssembly, once for each thread.

import instantiate from "./cuesta.js";

let loading: Promise<object> | undefined;

/**
 * Loads the WebAssembly. Await it before calling anything else, but for `WorkerWorld.open` and `Stream.open`.
 *
 * `source` is the address or the bytes of `cuesta/cuesta.wasm`, for a bundler that does not carry it along.
 */
export async function init(source?: URL | string | ArrayBuffer | Uint8Array): Promise<void> {
  await load(source);
}

/** As `init`, but it gives the compiled module, which a worker can be sent and need not compile again. */
export function load(source?: URL | string | ArrayBuffer | Uint8Array): Promise<object> {
  loading ??= (async () => {
    try {
      const module = await compile(source ?? new URL("./cuesta_bg.wasm", import.meta.url));
      await instantiate({ module_or_path: module });
      return module;
    } catch (error) {
      // The next call may have a better address, or a better network.
      queueMicrotask(() => (loading = undefined));
      throw error;
    }
  })();
  return loading;
}

async function compile(source: URL | string | ArrayBuffer | Uint8Array): Promise<WebAssembly.Module> {
  if (typeof source !== "string" && !(source instanceof URL)) return WebAssembly.compile(source as BufferSource);
  // Node cannot fetch a file. Asking for its modules in this way leaves a bundler nothing to resolve.
  const files = typeof process === "object" ? process.getBuiltinModule?.("node:fs/promises") : undefined;
  if (files && !/^https?:/.test(String(source))) {
    return WebAssembly.compile(await files.readFile(String(source).startsWith("file:") ? new URL(source) : source));
  }
  const response = await fetch(source);
  if (!response.ok) throw new Error(`cuesta could not fetch ${response.url}: status ${response.status}`);
  const canStream = response.headers.get("Content-Type") === "application/wasm";
  return canStream ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}
