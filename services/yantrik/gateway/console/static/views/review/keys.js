// Deciding by keyboard. A key presses the focused card's button that names it, and moves on.

import { addKeyHelp } from "../../keys.js";
import { attempt } from "../../parts/controls.js";
import { undoLast } from "../../parts/undo.js";

addKeyHelp([
  ["o, n, b, r", "In Review: keep the older, the newer or both, or rewrite"],
  ["a, d", "In Review: accept or decline a proposal"],
  ["s, p", "In Review: share a held memory, or keep it private"],
  ["x", "In Review: select the item"],
  ["u", "In Review: undo"],
]);

export function listenForKeys(list) {
  function onKey(event) {
    if (!list.isConnected) return removeEventListener("keydown", onKey);
    const { key, target, repeat, ctrlKey, metaKey, altKey } = event;
    const isTyping = target.matches("input:not(.tick), textarea, select, dialog, dialog *, .chat *");
    if (isTyping || repeat || ctrlKey || metaKey || altKey || !/^[a-z]$/.test(key)) return;
    const item = target.closest("main [data-item]");
    const [control, another] = item?.querySelectorAll(`[aria-keyshortcuts="${key}"]`) ?? [];
    if (!control && key === "u") attempt(undoLast);
    if (!control || another || control.disabled) return;
    event.preventDefault();
    if (control.matches("[data-deed]:not([aria-haspopup])")) moveOn(item);
    control.click();
  }

  function moveOn(item) {
    const items = [...list.querySelectorAll("[data-item]")];
    const place = items.indexOf(item);
    (items[place + 1] ?? items[place - 1])?.focus();
  }

  addEventListener("keydown", onKey);
}
