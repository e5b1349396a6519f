// The recipe's text, and its errors at their lines. All of it reaches the page as text, and never as HTML.

import { CuestaError } from "cuesta";
import { element } from "./elements.js";

/** Further lines share one row, so that a link with a million of them cannot freeze the page. */
const MOST_ROWS = 5000;

const [editor, lines] = [element("editor", HTMLDivElement), element("lines", HTMLPreElement)];
const [toggle, message] = [element("edit", HTMLButtonElement), element("error", HTMLButtonElement)];
export const text = element("text", HTMLTextAreaElement);

export function setText(recipe: string): void {
  text.value = recipe;
  drawLines();
}

/** Shows an error, and marks its line if it has one. With none, it clears the last. */
export function showError(error?: unknown): void {
  const place = error instanceof CuestaError ? error.location : undefined;
  const words = error instanceof Error ? error.message : "Something went wrong.";
  message.hidden = error === undefined;
  message.textContent = place ? words.replace(/^.*?:\d+: /, `Line ${place.line}, column ${place.column}: `) : words;
  message.onclick = () => {
    if (!place) return;
    open(true);
    text.focus({ preventScroll: true });
    text.setSelectionRange(place.start, place.end);
    lines.querySelector(".fault")?.scrollIntoView({ block: "center", inline: "start" });
  };
  lines.querySelector(".fault")?.classList.remove("fault");
  if (place) lines.children[place.line - 1]?.classList.add("fault");
}

function open(isOpen: boolean): void {
  editor.hidden = !isOpen;
  toggle.ariaExpanded = String(isOpen);
}

/** The text area's own letters are clear, and these show through it. */
function drawLines(): void {
  const rows = document.createDocumentFragment();
  const all = text.value.split("\n");
  if (all.length > MOST_ROWS) all.push(all.splice(MOST_ROWS).join("\n"));
  for (const line of all) {
    const [row, comment] = [document.createElement("div"), document.createElement("span")];
    const code = /^(?:[^#"]|"[^"]*"?)*/.exec(line.slice(0, 1000))![0];
    comment.textContent = line.slice(code.length);
    row.append(code, comment);
    if (line.startsWith("[")) row.className = "heading";
    rows.append(row);
  }
  lines.replaceChildren(rows);
}

toggle.onclick = () => open(Boolean(editor.hidden));
text.addEventListener("input", drawLines);
// A key can scroll the text area before the lines have grown to fit it.
text.addEventListener("scroll", () => text.scrollTo(0, 0));
