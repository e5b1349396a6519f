// The canvas: it streams one world at a time, and flies through it.

import { type Recipe, Stream, type WorldInfo } from "cuesta";
import { Matrix4, PerspectiveCamera, WebGLRenderer } from "three";
import { Controls } from "./controls.js";
import { Flight, type Pose } from "./flight.js";
import { Landscape } from "./landscape.js";

/** While the camera is still, patches are drawn as they arrive, but in no more than this share of the time. */
const IDLE_DRAWING = 0.25;
/** For each worker. A phone could not spare the usual 256 MiB five times over. */
const CACHE_BYTES = 96 << 20;

export interface ViewOptions {
  detail: number;
  signal: AbortSignal;
  pose: (info: WorldInfo) => Pose;
  onProgress: (done: number) => void;
  onError: (error: unknown) => void;
}

export class View {
  /** The world on show. It stays until another has been built. */
  shown: { stream: Stream; landscape: Landscape; flight: Flight; isSettled: boolean } | undefined;
  readonly #renderer: WebGLRenderer;
  readonly #camera = new PerspectiveCamera();
  readonly #controls: Controls;
  #last = { frame: 0, drawing: 0, drawingTook: 0 };
  #hasMoved = true;
  #updates = 0;

  constructor(canvas: HTMLCanvasElement, onFrame: () => void) {
    this.#renderer = new WebGLRenderer({ canvas, antialias: devicePixelRatio < 2, logarithmicDepthBuffer: true });
    this.#controls = new Controls(canvas);
    new ResizeObserver(() => (this.#hasMoved = true)).observe(canvas);
    canvas.addEventListener("webglcontextrestored", () => (this.#hasMoved = true));
    this.#renderer.setAnimationLoop((now) => {
      this.#frame(now);
      onFrame();
    });
  }

  async open(recipe: Recipe, { pose, ...options }: ViewOptions): Promise<void> {
    let landscape!: Landscape;
    const stream = await Stream.open(recipe, {
      ...options,
      outOfView: 0.4,
      cacheBytes: CACHE_BYTES,
      engine: (info) => (landscape = new Landscape(info)),
    });
    const { shape, heightRange } = stream.info;
    const flight = new Flight(shape.kind === "planet" ? shape.radius : undefined, pose(stream.info), heightRange[1]);
    this.shown?.stream.close();
    this.shown?.landscape.dispose();
    this.shown = { stream, landscape, flight, isSettled: false };
    this.#hasMoved = true;
  }

  #frame(now: number): void {
    const last = this.#last;
    const seconds = Math.min((now - last.frame) / 1000, 0.1);
    if (last.drawing === last.frame) last.drawingTook = now - last.frame;
    last.frame = now;
    if (!this.shown) return;
    const { stream, landscape, flight } = this.shown;
    const isSteered = this.#controls.steer(flight, seconds) || this.#hasMoved;
    this.#hasMoved = false;
    if (!isSteered && !landscape.hasChanged) return;

    const floor = landscape.floorUnder(flight) ?? stream.info.seaLevel ?? stream.info.heightRange[0];
    if (flight.keepAbove(floor) || isSteered) this.#tellStream();
    if (!isSteered && now - last.drawing < last.drawingTook / IDLE_DRAWING) return;
    last.drawing = now;
    landscape.hasChanged = false;
    landscape.seeFrom(flight);
    this.#renderer.render(landscape.scene, this.#camera);
  }

  /** Aims the camera, and asks for the detail that it needs. */
  #tellStream(): void {
    const [shown, camera, canvas] = [this.shown!, this.#camera, this.#renderer.domElement];
    const [right, above, forward] = shown.flight.axes;
    const [width, height] = [canvas.clientWidth || 1, canvas.clientHeight || 1];
    const ratio = Math.min(devicePixelRatio, 2);
    if (canvas.width !== Math.floor(width * ratio) || canvas.height !== Math.floor(height * ratio)) {
      this.#renderer.setDrawingBufferSize(width, height, ratio);
    }
    const [aspect, fov] = [width / height, width < height ? 80 : 55];
    Object.assign(camera, {
      aspect,
      fov,
      near: 0.3 + 1e-3 * shown.flight.altitude,
      far: 1e10,
    }).updateProjectionMatrix();
    camera.quaternion.setFromRotationMatrix(new Matrix4().makeBasis(right, above, forward.clone().negate()));

    shown.stream.update({
      position: shown.flight.position.toArray(),
      forward: forward.toArray(),
      up: above.toArray(),
      fov,
      aspect,
    });
    shown.isSettled = false;
    const update = ++this.#updates;
    const settle = () => (shown.isSettled ||= update === this.#updates);
    shown.stream.settled().then(settle, settle);
  }
}
