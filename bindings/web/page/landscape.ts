// Draws a stream with three.js: the page's `Engine`.
//
// The camera stays at the scene's origin, and the world is moved under it in JavaScript's doubles, so nothing jitters.

import type { Engine, Patch, Stitching, Vec2, Vertices, WorldInfo } from "cuesta";
import {
  BufferAttribute,
  BufferGeometry,
  Group,
  InstancedBufferAttribute,
  InstancedMesh,
  Mesh,
  PlaneGeometry,
  Raycaster,
  Scene,
  ShaderMaterial,
  Vector3,
} from "three";
import type { Flight } from "./flight.js";
import light from "./light.glsl";
import sky from "./sky.glsl";
import surface from "./surface.glsl";

const EARTH_RADIUS = 6.371e6;
/** Metres. The shaders' grain repeats within this. */
const GRAIN_PERIOD = 4096;
const NEVER = 1e15;

/** A patch's meshes. Each one's name is the shader's word for it. */
type Tile = Group & { children: Mesh[] };

export class Landscape implements Engine<Tile> {
  readonly scene = new Scene();
  /** Whether the picture is out of date. */
  hasChanged = true;
  readonly #info: WorldInfo;
  readonly #tiles = new Group();
  readonly #materials = new Map<string, ShaderMaterial>();
  readonly #sky: Mesh;
  readonly #uniforms;

  constructor(info: WorldInfo) {
    const { shape, seaLevel } = (this.#info = info);
    const planetAir = (radius: number) => (seaLevel === undefined ? 0 : (radius / EARTH_RADIUS) ** 0.6);
    this.#uniforms = {
      sun: { value: new Vector3() },
      up: { value: new Vector3() },
      anchor: { value: new Vector3() },
      altitude: { value: 0 },
      curvature: { value: 0 },
      airCurvature: { value: 0 },
      air: { value: shape.kind === "planet" ? planetAir(shape.radius) : 1 },
      range: { value: shape.kind === "endless" ? shape.range : NEVER },
      hasOpenSea: { value: shape.kind === "square" && seaLevel !== undefined },
    };
    this.#sky = new Mesh(new PlaneGeometry(2, 2), this.#material(sky, "SKY"));
    Object.assign(this.#sky, { frustumCulled: false, renderOrder: -1 });
    Object.assign(this.#sky.material, { depthTest: false, depthWrite: false });
    this.scene.add(this.#sky, this.#tiles);
  }

  create(patch: Patch): Tile {
    const tile = new Group() as Tile;
    tile.position.fromArray(patch.origin);
    const ground = vertices(patch)
      .setAttribute("morphPosition", new BufferAttribute(patch.morph.positions, 3))
      .setAttribute("morphNormal", new BufferAttribute(patch.morph.normals, 3))
      .setAttribute("morphColour", new BufferAttribute(patch.morph.colours, 3));
    tile.add(Object.assign(new Mesh(ground), { name: "GROUND" }));

    if (patch.water) {
      const water = new BufferGeometry()
        .setAttribute("position", new BufferAttribute(patch.water.positions, 3))
        .setAttribute("depth", new BufferAttribute(patch.water.depths, 1))
        .setAttribute("morphPosition", new BufferAttribute(patch.water.morph.positions, 3))
        .setAttribute("morphDepth", new BufferAttribute(patch.water.morph.depths, 1))
        .setAttribute("colour", ground.getAttribute("colour"))
        .setAttribute("morphColour", ground.getAttribute("morphColour"));
      tile.add(Object.assign(new Mesh(water), { name: "WATER" }));
    }

    const { kinds, spacings } = this.#info;
    for (const { kind, ids, matrices, morph } of patch.plants) {
      const { height, standIn, distantStandIn } = kinds[kind]!;
      const isNear = spacings[patch.node.level]! <= Math.max(height / 4, spacings.at(-1)!);
      const model = vertices(isNear ? standIn : distantStandIn).setAttribute(
        "morphPlant",
        new InstancedBufferAttribute(morph, 4),
      );
      const instanceMatrix = new InstancedBufferAttribute(matrices, 16);
      tile.add(
        Object.assign(new InstancedMesh(model, undefined, 0), { name: "PLANT", instanceMatrix, count: ids.length }),
      );
    }
    return tile;
  }

  show(tile: Tile, { indices, morphRange }: Stitching): void {
    for (const mesh of tile.children) {
      mesh.material = this.#material(surface, mesh.name, morphRange);
      if (mesh.name !== "PLANT") mesh.geometry.setIndex(indexBuffer(indices));
    }
    this.#tiles.add(tile);
    this.hasChanged = true;
  }

  hide(tile: Tile): void {
    this.#tiles.remove(tile);
    this.hasChanged = true;
  }

  free(tile: Tile): void {
    for (const mesh of tile.children) {
      // Other tiles may be using its indices.
      mesh.geometry.setIndex(null).dispose();
      if (mesh instanceof InstancedMesh) mesh.dispose();
    }
  }

  dispose(): void {
    this.#sky.geometry.dispose();
    for (const material of this.#materials.values()) material.dispose();
  }

  /** The height of the ground or the water that is drawn under a flight, if any is. */
  floorUnder(flight: Flight): number | undefined {
    const [low, high] = this.#info.heightRange;
    const top = 2 * high - low;
    this.#centreOn(flight);
    this.scene.updateMatrixWorld();
    const ray = new Raycaster(flight.up.multiplyScalar(top - flight.height), flight.up.negate());
    const surfaces = this.#tiles.children.flatMap((tile) => tile.children).filter((mesh) => mesh.name !== "PLANT");
    const [hit] = ray.intersectObjects(surfaces, false);
    return hit && top - hit.distance;
  }

  /** Readies the scene to be seen from a flight. The sun follows it round a planet, so it is always afternoon. */
  seeFrom(flight: Flight): void {
    const { sun, up, anchor, altitude, curvature, airCurvature } = this.#uniforms;
    this.#centreOn(flight);
    up.value.copy(flight.up);
    sun.value
      .copy(flight.towards(250))
      .addScaledVector(flight.up, flight.isInOrbit ? 1 : 0.5)
      .normalize();
    anchor.value.fromArray(flight.position.toArray().map((part) => part % GRAIN_PERIOD));
    altitude.value = flight.height - (this.#info.seaLevel ?? this.#info.heightRange[0]);
    curvature.value = flight.radius ? 1 / flight.position.length() : 0;
    airCurvature.value = curvature.value || 1 / (EARTH_RADIUS + Math.max(altitude.value, 0));
  }

  #centreOn(flight: Flight): void {
    this.#tiles.position.copy(flight.position).negate();
  }

  /** Patches of one level morph over the same range, and so share a material. */
  #material(source: string, part: string, morphRange: Vec2 = [NEVER, 2 * NEVER]): ShaderMaterial {
    const key = [part, ...morphRange].join();
    const material =
      this.#materials.get(key) ??
      new ShaderMaterial({
        defines: { [part]: "" },
        uniforms: { ...this.#uniforms, morphRange: { value: morphRange } },
        vertexShader: `#define VERTEX\n${light}${source}`,
        fragmentShader: light + source,
      });
    this.#materials.set(key, material);
    return material;
  }
}

function vertices({ positions, normals, colours }: Vertices): BufferGeometry {
  return new BufferGeometry()
    .setAttribute("position", new BufferAttribute(positions, 3))
    .setAttribute("normal", new BufferAttribute(normals, 3))
    .setAttribute("colour", new BufferAttribute(colours, 3));
}

const indexBuffers = new WeakMap<Uint32Array, BufferAttribute>();

/** One buffer on the graphics card for all the patches that have these indices. */
function indexBuffer(indices: Uint32Array): BufferAttribute {
  if (!indexBuffers.has(indices)) indexBuffers.set(indices, new BufferAttribute(indices, 1));
  return indexBuffers.get(indices)!;
}
