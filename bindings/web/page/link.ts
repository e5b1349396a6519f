// A world as a link. It is all in the fragment, which no server sees.

/** The library's limit on a recipe. A link is not unpacked beyond it. */
const MAX_RECIPE_BYTES = 1 << 20;

export interface Link {
  preset: string | null;
  /** Only if it differs from the preset's. */
  text: string | null;
  seed: string | null;
  view: string | null;
}

export async function writeLink({ text, ...plain }: Link): Promise<string> {
  const fields = { ...plain, recipe: text === null ? null : await pack(text) };
  const pairs = Object.entries(fields).filter((pair): pair is [string, string] => pair[1] !== null);
  return `#${new URLSearchParams(pairs).toString().replaceAll("%2C", ",")}`;
}

export async function readLink(fragment: string): Promise<Link> {
  const fields = new URLSearchParams(fragment.slice(1));
  const packed = fields.get("recipe");
  const text =
    packed === null
      ? null
      : await unpack(packed).catch((cause: unknown) => {
          throw new Error("The recipe in this link is cut short, damaged or too long.", { cause });
        });
  return { preset: fields.get("preset"), text, seed: fields.get("seed"), view: fields.get("view") };
}

export async function deflate(data: BlobPart): Promise<Uint8Array<ArrayBuffer>> {
  const stream = new Blob([data]).stream().pipeThrough(new CompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

async function pack(text: string): Promise<string> {
  const base64 = btoa(Array.from(await deflate(text), (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

async function unpack(packed: string): Promise<string> {
  const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (letter) =>
    letter.charCodeAt(0),
  );
  let length = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(part, out) {
      length += part.length;
      if (length > MAX_RECIPE_BYTES) throw new RangeError("too long");
      out.enqueue(part);
    },
  });
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit),
  ).text();
}
