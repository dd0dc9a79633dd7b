// The keyboard. A single key changes nothing that cannot be undone.

import { h } from "./dom.js";
import { dialog } from "./parts/dialogs.js";

const HELP = [
  ["1 to 6", "Go to a page"],
  ["/", "Search"],
  ["j, k", "Next or previous item; Tab then reaches its buttons"],
  ["Enter", "A memory's history"],
  ["c", "Open or close the companion"],
  ["Ctrl+Enter", "Save, in a dialog"],
  ["Esc", "Leave a field or a dialog"],
  ["?", "This list"],
];

const added = new Map();

/** Adds a view's keys to the help list. Each row is `[key, what it does]`. */
export function addKeyHelp(rows) {
  for (const row of rows) added.set(row.join(), row);
}

export function showKeys() {
  dialog(
    "Keys",
    h(
      "dl.arguments",
      [...HELP, ...added.values()].map(([key, deed]) => [h("dt", h("kbd", key)), h("dd", deed)]),
    ),
  );
}

function step(by) {
  const items = [...document.querySelectorAll("main [data-item]")];
  const place = items.indexOf(document.activeElement.closest("[data-item]"));
  items[place < 0 ? 0 : place + by]?.focus();
}

export function onKey(event, pages, toggleChat) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]"))
    return;
  if (target.matches("input, textarea, select")) {
    if (key === "Escape") document.querySelector("main").focus();
    if (key === "ArrowDown" && target.type === "search") step(1);
    return;
  }
  const deeds = {
    "/": () => document.querySelector("main .search :is(input, textarea)")?.select(),
    j: () => step(1),
    k: () => step(-1),
    c: toggleChat,
    "?": showKeys,
  };
  pages.forEach((page, n) => (deeds[n + 1] = () => (location.hash = `#/${page}`)));
  if (!Object.hasOwn(deeds, key)) return;
  event.preventDefault();
  deeds[key]();
}
