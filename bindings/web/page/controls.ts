// Keys, the mouse and touch, as moves of a flight. The speeds are tuned by feel.

import { element } from "./elements.js";
import type { Flight } from "./flight.js";

/** Right, up and forward. The keys are named by their place, so they suit any layout. */
const KEYS: Record<string, [number, number, number]> = {
  KeyW: [0, 0, 1],
  KeyS: [0, 0, -1],
  KeyA: [-1, 0, 0],
  KeyD: [1, 0, 0],
  KeyE: [0, 1, 0],
  KeyQ: [0, -1, 0],
  ArrowUp: [0, 0, 1],
  ArrowDown: [0, 0, -1],
  ArrowLeft: [-1, 0, 0],
  ArrowRight: [1, 0, 0],
};

export class Controls {
  readonly #held = new Set<string>();
  readonly #stick = stick("stick", true);
  readonly #lift = stick("lift", false);
  /** What has been dragged, in heights of the picture, and scrolled or pinched, since the last frame. */
  #drag = { x: 0, y: 0, zoom: 0 };

  constructor(canvas: HTMLCanvasElement) {
    addEventListener("keydown", (event) => {
      // A menu keeps its arrow keys. It does not get the letters, or flying would choose another world.
      const takers = event.code.startsWith("Arrow") ? "input, textarea, select" : "input, textarea";
      if ((event.target instanceof Element && event.target.matches(takers)) || event.ctrlKey || event.metaKey) return;
      if (event.code in KEYS) event.preventDefault();
      this.#held.add(event.code);
    });
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    addEventListener("blur", () => this.#held.clear());
    canvas.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        this.#drag.zoom -= event.deltaY * (event.deltaMode ? 0.05 : 0.002);
      },
      { passive: false },
    );

    const pointers = new Map<number, PointerEvent>();
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, event);
    };
    canvas.onpointerup = canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
    canvas.onpointermove = (event) => {
      const last = pointers.get(event.pointerId);
      if (!last) return;
      pointers.set(event.pointerId, event);
      const other = [...pointers.values()].find((pointer) => pointer !== event);
      if (other) {
        const apart = ({ x, y }: PointerEvent) => Math.hypot(x - other.x, y - other.y) + 1;
        this.#drag.zoom += 1.5 * Math.log(apart(event) / apart(last));
      } else {
        this.#drag.x += (event.x - last.x) / canvas.clientHeight;
        this.#drag.y += (event.y - last.y) / canvas.clientHeight;
      }
    };
  }

  /** Says whether anything moved. */
  steer(flight: Flight, seconds: number): boolean {
    const { x, y, zoom } = this.#drag;
    this.#drag = { x: 0, y: 0, zoom: 0 };
    const keys = (axis: 0 | 1 | 2) => [...this.#held].reduce((sum, key) => sum + (KEYS[key]?.[axis] ?? 0), 0);
    const pace = seconds * (this.#held.has("ShiftLeft") || this.#held.has("ShiftRight") ? 4 : 1.2);
    const [right, up] = [pace * (keys(0) + this.#stick.x), pace * (keys(1) - this.#lift.y)];
    const forward = pace * (keys(2) - this.#stick.y) + Math.tanh(zoom);
    if (right || up || forward) flight.move(right, up, forward);
    // The ground follows the pointer.
    if (x || y) {
      if (flight.isInOrbit) flight.move(-2 * x, 0, 0, 2 * y);
      else flight.turn(-1.2 * x, 1.2 * y);
    }
    return Boolean(right || up || forward || x || y);
  }
}

/** A thumb stick, whose `x` and `y` run from -1 to 1. */
function stick(id: string, movesAcross: boolean): { x: number; y: number } {
  const [pad, tilt] = [element(id, HTMLDivElement), { x: 0, y: 0 }];
  const push = (x: number, y: number) => {
    const length = Math.max(Math.hypot(x, y), 1);
    Object.assign(tilt, { x: x / length, y: y / length });
    pad.querySelector("i")!.style.translate = `${30 * tilt.x}px ${30 * tilt.y}px`;
  };
  pad.onpointerdown = pad.onpointermove = (event) => {
    if (!event.buttons) return;
    pad.setPointerCapture(event.pointerId);
    const { x, y, width, height } = pad.getBoundingClientRect();
    push(movesAcross ? (event.x - x - width / 2) / 40 : 0, (event.y - y - height / 2) / 40);
  };
  pad.onpointerup = pad.onpointercancel = () => push(0, 0);
  return tilt;
}
