// The keyboard. A single key changes nothing that cannot be undone.

import { h } from "./dom.js";
import { toasts } from "./parts/controls.js";
import { dialog } from "./parts/dialogs.js";

const HELP = [
  ["/", "Search"],
  ["j, k", "Next or previous item; Tab then reaches its buttons"],
  ["Enter", "A memory's history"],
  ["c", "Open or close the companion"],
  ["Ctrl+Enter", "Save, in a dialog"],
  ["Ctrl+Z", "Undo, while a message offers it"],
  ["Esc", "Empty a search; leave a field or a dialog"],
  ["?", "This list"],
];

const added = new Map();

/** Adds a view's keys to the help list. Each row is `[key, what it does]`. */
export function addKeyHelp(rows) {
  for (const row of rows) added.set(row.join(), row);
}

export function showKeys(titles) {
  const pages = [`1 to ${titles.length}`, `Go to ${titles.join(", ")}`];
  dialog(
    "Keys",
    h(
      "dl.arguments",
      [pages, ...HELP, ...added.values()].map(([key, deed]) => [
        h("dt", h("kbd", key)),
        h("dd", deed),
      ]),
    ),
  );
}

function step(by) {
  const items = [...document.querySelectorAll("main [data-item]")];
  const place = items.indexOf(document.activeElement.closest("[data-item]"));
  items[place < 0 ? 0 : place + by]?.focus();
}

/** In a field with text, Ctrl+Z belongs to the field. */
function undo(event) {
  const offer = [...toasts.querySelectorAll("button")].at(-1);
  const field = event.target.closest("textarea, input:not([type=checkbox], [type=radio])");
  if (!offer || event.repeat || field?.value) return;
  event.preventDefault();
  offer.click();
}

/** `frame` has the names of the `pages`, `toggleChat` and `help`. */
export function onKey(event, { pages, toggleChat, help }) {
  const { key, target } = event;
  if (event.defaultPrevented) return;
  if (key === "z" && (event.ctrlKey || event.metaKey)) return undo(event);
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]"))
    return;
  if (target.matches("input, textarea, select")) {
    if (key === "Escape") document.querySelector("main").focus();
    if (key === "ArrowDown" && target.type === "search") step(1);
    return;
  }
  const deeds = {
    "/": () => document.querySelector("main input[type=search]")?.select(),
    j: () => step(1),
    k: () => step(-1),
    c: toggleChat,
    "?": help,
  };
  pages.forEach((page, n) => (deeds[n + 1] = () => (location.hash = `#/${page}`)));
  if (!Object.hasOwn(deeds, key)) return;
  event.preventDefault();
  deeds[key]();
}
