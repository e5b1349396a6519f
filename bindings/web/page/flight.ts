// A camera that keeps upright over a plane or a planet.

import type { WorldInfo } from "cuesta";
import { MathUtils, Vector3 } from "three";

const { clamp, degToRad, radToDeg } = MathUtils;
const [X, Y] = [new Vector3(1, 0, 0), new Vector3(0, 1, 0)];
const LOWEST = 1.7;
const FURTHEST = 1e9;

/** x and z, or latitude and longitude; the metres above the ground; the degrees from north, and above level. */
export type Pose = [number, number, number, number, number];

/** Good places to start, found by eye. */
const POSES = new Map<string, Pose>([
  ["island", [9300, 11900, 420, 345, -8]],
  ["continent", [27000, 53600, 750, 342, -8]],
  ["frontier", [27480, 51700, 280, 0, -14]],
  ["canyon", [-300, 13000, 1100, 335, -13]],
  ["alps", [9500, 6300, 350, 285, -2]],
  ["rivers", [13300, 21200, 350, 345, -9]],
  ["forest", [1000, 1500, 90, 40, -11]],
  ["meadow", [250, 205, 6, 20, -7]],
  ["lakes", [300, 560, 70, 35, -12]],
  ["mesas", [1400, -2500, 90, 350, -1]],
]);

/** The latitudes and longitudes of the same, for planets. */
const CONTINENTS = new Map<string, [number, number]>([
  ["earth", [5, -85]],
  ["planet", [36, 45]],
]);

/** The pose that a link gives, or else the preset's, or else one that overlooks the recipe's region. */
export function startingPose({ shape, region }: WorldInfo, preset: string, view: string | null): Pose {
  const given = view?.split(",").map(Number);
  if (given?.length === 5 && given.every((part) => Math.abs(part) <= FURTHEST)) return given as Pose;
  if (shape.kind === "planet") return [...(CONTINENTS.get(preset) ?? [25, 20]), 1.6 * shape.radius, 0, -90];
  const across = Math.min(region.size[0] * region.spacing[0], shape.kind === "endless" ? shape.range / 4 : Infinity);
  const middle = (axis: 0 | 1) => (region.origin[axis] + region.size[axis] / 2) * region.spacing[axis];
  return POSES.get(preset) ?? [middle(0), middle(1) + 0.5 * across, 0.16 * across, 0, -18];
}

export class Flight {
  readonly position = new Vector3();
  /** Metres above the ground or the water. */
  altitude: number;
  /** Level. It is carried along and not found from north, so the poles are not special. */
  readonly #ahead: Vector3;
  #pitch: number;
  /** Until it first moves, it keeps its altitude while the ground under it sharpens. */
  #hasMoved = false;

  constructor(
    readonly radius: number | undefined,
    [a, b, altitude, heading, pitch]: Pose,
    floor: number,
  ) {
    if (radius) this.position.setFromSphericalCoords(radius, degToRad(90 - a), degToRad(b));
    else this.position.set(a, 0, b);
    this.#ahead = this.towards(heading);
    this.#pitch = degToRad(clamp(pitch, -90, 90));
    this.altitude = altitude;
    this.keepAbove(floor);
  }

  get pose(): Pose {
    const { position, up } = this;
    const heading = Math.atan2(this.#ahead.dot(this.towards(90)), this.#ahead.dot(this.towards(0)));
    const [a, b] = this.radius
      ? [radToDeg(Math.asin(up.y)), radToDeg(Math.atan2(up.x, up.z))]
      : [position.x, position.z];
    const round = (value: number, digits = 1) => Number(value.toFixed(digits));
    const digits = this.radius ? 6 : 1;
    return [
      round(a, digits),
      round(b, digits),
      round(this.altitude),
      round(radToDeg(heading)),
      round(radToDeg(this.#pitch)),
    ];
  }

  get up(): Vector3 {
    return this.radius ? this.position.clone().normalize() : Y.clone();
  }

  /** Metres above height zero. */
  get height(): number {
    return this.radius ? this.position.length() - this.radius : this.position.y;
  }

  /** Right, above and forward, in the picture. */
  get axes(): [Vector3, Vector3, Vector3] {
    const right = this.#ahead.clone().cross(this.up);
    const forward = this.#ahead.clone().applyAxisAngle(right, this.#pitch);
    return [right, right.clone().cross(forward), forward];
  }

  /** Whether it is high enough over a planet that dragging should turn the globe. */
  get isInOrbit(): boolean {
    return this.radius !== undefined && this.altitude > 0.1 * this.radius;
  }

  /** The level direction so many degrees clockwise from north. */
  towards(heading: number): Vector3 {
    const across = Y.clone().cross(this.up);
    const east = across.lengthSq() > 0 ? across.normalize() : X;
    return this.up.cross(east).applyAxisAngle(this.up, -degToRad(heading));
  }

  /** In radians. */
  turn(right: number, up: number): void {
    this.#ahead.applyAxisAngle(this.up, -right);
    this.#pitch = clamp(this.#pitch + up, -Math.PI / 2, Math.PI / 2);
  }

  /** Moves by shares of its altitude, so that one control serves from orbit to the grass. */
  move(right: number, up: number, forward: number, ahead = 0): void {
    const [across, , along] = this.axes;
    const step = across.multiplyScalar(right).addScaledVector(along, forward).addScaledVector(this.#ahead, ahead);
    step.addScaledVector(this.up, up).multiplyScalar(Math.max(this.altitude, 12));
    const climb = Math.max(step.dot(this.up), -this.altitude);
    const height = Math.min(this.height + climb, this.radius ? 8 * this.radius : 1e5);
    this.altitude += height - this.height;
    this.position.add(step.projectOnPlane(this.up)).clampScalar(-FURTHEST, FURTHEST);
    this.#setHeight(height);
    this.#ahead.projectOnPlane(this.up).normalize();
    this.#hasMoved = true;
    // The higher it is, the further down it looks, so that the planet is not lost from view.
    const dip = this.radius ? Math.acos(Math.min(this.radius / this.position.length(), 1)) : 0;
    this.#pitch = Math.max(Math.min(this.#pitch, Math.PI / 2 - 3 * dip), -Math.PI / 2);
  }

  /** Takes the height of the ground or the water below, and says whether that has moved it. */
  keepAbove(floor: number): boolean {
    const before = this.height;
    this.altitude = Math.max(this.#hasMoved ? before - floor : this.altitude, LOWEST);
    this.#setHeight(floor + this.altitude);
    return Math.abs(this.height - before) > 0.01 * this.altitude;
  }

  #setHeight(height: number): void {
    this.position.addScaledVector(this.up, height - this.height);
  }
}
