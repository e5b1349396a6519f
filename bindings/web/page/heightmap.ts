// Saves a world's heights as a 16-bit grey PNG, which a canvas cannot write. The format is that of www.w3.org/TR/png.

import { type Recipe, WorkerWorld } from "cuesta";
import { deflate } from "./link.js";

/** The heights of the recipe's own region. The file's name has what a PNG cannot hold: the scale. */
export async function heightmap(name: string, recipe: Recipe, onProgress: (done: number) => void): Promise<File> {
  // In a worker of its own, so that the flight goes on.
  const world = await WorkerWorld.open(recipe);
  const { region, seed } = world.info;
  const heights = await world.heights(region, { onProgress }).finally(() => world.close());
  const low = Math.floor(heights.reduce((a, b) => Math.min(a, b)));
  const high = Math.floor(heights.reduce((a, b) => Math.max(a, b))) + 1;

  // Each row begins with a zero, for no filter.
  const [width, height] = region.size;
  const rows = new DataView(new ArrayBuffer(height * (1 + 2 * width)));
  heights.forEach((metres, at) =>
    rows.setUint16(2 * at + Math.floor(at / width) + 1, Math.round(((metres - low) / (high - low)) * 65535)),
  );
  const parts = [
    Uint8Array.of(137, 80, 78, 71, 13, 10, 26, 10),
    chunk("IHDR", Uint8Array.of(...word(width), ...word(height), 16, 0, 0, 0, 0)),
    chunk("IDAT", await deflate(rows)),
    chunk("IEND", Uint8Array.of()),
  ];
  const spacing = Number(region.spacing[0].toPrecision(6));
  return new File(parts, `${name}_seed${seed}_spacing${spacing}m_black${low}m_white${high}m.png`, {
    type: "image/png",
  });
}

function word(value: number): number[] {
  return [24, 16, 8, 0].map((shift) => (value >>> shift) & 255);
}

/** Its length, its type, its data and their CRC-32. */
function chunk(type: string, data: Uint8Array<ArrayBuffer>): Blob {
  const letters = new TextEncoder().encode(type);
  let crc = -1;
  for (const part of [letters, data]) {
    for (const byte of part) {
      crc ^= byte;
      for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (0xedb88320 & -(crc & 1));
    }
  }
  return new Blob([Uint8Array.from(word(data.length)), letters, data, Uint8Array.from(word(~crc))]);
}
