// The page's form: which world to show, and what to do with it.

import { checkRecipe, init, presets, type Recipe, type WorldInfo } from "cuesta";
import { setText, showError, text } from "./editor.js";
import { element } from "./elements.js";
import { startingPose } from "./flight.js";
import { heightmap } from "./heightmap.js";
import { readLink, writeLink } from "./link.js";
import { View } from "./view.js";

const FIRST_PRESET = "island";
/** Milliseconds without a key before the world is built again, and for which a notice stays. */
const [TYPING_PAUSE, NOTICE_TIME] = [600, 5000];

const [preset, detail] = [element("preset", HTMLSelectElement), element("detail", HTMLSelectElement)];
const [seed, canvas] = [element("seed", HTMLInputElement), element("view", HTMLCanvasElement)];
const [status, progress] = [element("status", HTMLParagraphElement), element("progress", HTMLProgressElement)];
const download = element("download", HTMLButtonElement);

let view: View;
/** The world on show, and the seed that its text names. */
let current: { name: string; recipe: Recipe & { text: string }; textSeed: bigint } | undefined;
/** Work that is under way. Its share done is not known at first. */
let building: { done?: number; stop: AbortController } | undefined;
let saving: { done?: number } | undefined;
let notice = { words: "", until: 0 };
let mostPending = 1;

const chosenPreset = () => presets().find(({ name }) => name === preset.value)!;

/** Builds what the form describes. `pose` is a link's view, or null for the preset's own. */
async function build(pose = view.shown?.flight.pose.join() ?? null, isNewText = false): Promise<void> {
  building?.stop.abort();
  const own: typeof building = (building = { stop: new AbortController() });
  const [name, before] = [preset.value, view.shown?.stream.info.shape.kind];
  try {
    const textSeed = checkRecipe({ text: text.value }).seed;
    if (seed.value.trim() === "" || (isNewText && current && textSeed !== current.textSeed))
      seed.value = String(textSeed);
    if (!/^\d{1,20}$/.test(seed.value.trim()))
      throw new Error("A seed is a whole number, from 0 to 18446744073709551615.");
    const recipe = { text: text.value, seed: BigInt(seed.value) };
    showError();
    // A place on a plane means nothing on a planet.
    const isLost = ({ shape }: WorldInfo) => isNewText && (shape.kind === "planet") !== (before === "planet");
    await view.open(recipe, {
      detail: Number(detail.value),
      signal: own.stop.signal,
      pose: (info) => startingPose(info, name, isLost(info) ? null : pose),
      onProgress: (done) => (own.done = done),
      onError: showError,
    });
    current = { name, recipe, textSeed };
    const [warning] = view.shown!.stream.info.warnings;
    if (warning && isNewText) tell(warning);
  } catch (error) {
    if (!own.stop.signal.aborted) showError(error);
  }
  if (building === own) building = undefined;
}

function choose(name: string, recipe?: string): void {
  preset.value = name;
  element("summary", HTMLParagraphElement).textContent = chosenPreset().summary;
  setText(recipe ?? chosenPreset().text);
}

async function followLink(): Promise<void> {
  building = { stop: building?.stop ?? new AbortController() };
  const link = await readLink(location.hash).catch((error: unknown) => ({
    error,
    preset: null,
    text: null,
    seed: null,
    view: null,
  }));
  choose(presets().find(({ name }) => name === link.preset)?.name ?? FIRST_PRESET, link.text ?? undefined);
  seed.value = link.seed ?? "";
  const built = build(link.view);
  if ("error" in link) showError(link.error);
  await built;
}

async function share(): Promise<void> {
  const changed = text.value === chosenPreset().text ? null : text.value;
  const link = { preset: preset.value, text: changed, seed: seed.value, view: view.shown?.flight.pose.join() ?? null };
  history.replaceState(null, "", await writeLink(link));
  try {
    await navigator.clipboard.writeText(location.href);
    tell("The link is copied.");
  } catch {
    tell("Copy the link from the address bar.");
  }
}

async function save(): Promise<void> {
  if (!current) return;
  const own: typeof saving = (saving = {});
  try {
    const file = await heightmap(current.name, current.recipe, (done) => (own.done = done));
    const href = URL.createObjectURL(file);
    Object.assign(document.createElement("a"), { href, download: file.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } finally {
    saving = undefined;
  }
}

function tell(words: string): void {
  notice = { words, until: performance.now() + NOTICE_TIME };
}

function showStatus(): void {
  const { stream, landscape, flight, isSettled = true } = view.shown ?? {};
  mostPending = isSettled ? 1 : Math.max(mostPending, stream?.pending ?? 0);
  const work = building ?? saving ?? (isSettled ? undefined : { done: 1 - (stream?.pending ?? 0) / mostPending });
  progress.hidden = !work;
  canvas.ariaBusy = String(Boolean(work ?? landscape?.hasChanged));
  if (work?.done === undefined) progress.removeAttribute("value");
  else progress.value = work.done;
  download.disabled = !current || saving !== undefined;

  const percent = work?.done === undefined ? "" : ` ${Math.round(100 * work.done)}%`;
  const metres = flight?.altitude ?? 0;
  const height = metres < 1e4 ? `${Math.round(metres)} m` : `${Math.round(metres / 1000).toLocaleString("en")} km`;
  let words = flight ? `${height} up${isSettled ? "" : " · adding detail…"}` : "No world yet";
  if (building || saving) words = `${building ? "Building the world" : "Making the heightmap"}…${percent}`;
  if (performance.now() < notice.until) words = notice.words;
  if (status.textContent !== words) status.textContent = words;
}

async function start(): Promise<void> {
  await init();
  view = new View(canvas, showStatus);
  for (const { name } of presets()) preset.add(new Option(name));
  if (matchMedia("(pointer: coarse), (max-width: 600px)").matches) detail.selectedIndex = 0;

  let typing: ReturnType<typeof setTimeout>;
  const afterTyping = (isNewText: boolean) => () => {
    clearTimeout(typing);
    typing = setTimeout(() => void build(undefined, isNewText), TYPING_PAUSE);
  };
  text.oninput = afterTyping(true);
  seed.oninput = afterTyping(false);
  preset.onchange = () => {
    clearTimeout(typing);
    choose(preset.value);
    seed.value = "";
    void build(null);
  };
  element("dice", HTMLButtonElement).onclick = () => {
    seed.value = String(Math.floor(Math.random() * 1e6));
    void build();
  };
  detail.onchange = () => void build();
  download.onclick = () => save().catch(showError);
  element("share", HTMLButtonElement).onclick = () => share().catch(showError);
  addEventListener("hashchange", () => void followLink());
  await followLink();
}

start().catch((error: unknown) => {
  status.textContent = "This page needs WebGL 2, and WebAssembly with SIMD.";
  progress.hidden = true;
  showError(error);
});
