import { events } from "../api.js";
import { h } from "../dom.js";
import { unsaved } from "../drafts.js";
import { beat, onPulse } from "../pulse.js";
import { placeToasts, plainButton, toast } from "./controls.js";
import { icon } from "./icons.js";

/** Returns a function that finds the now focused element again after a redraw. */
function opener() {
  const key = document.activeElement.dataset.key;
  return key ? () => document.querySelector(`main [data-key="${CSS.escape(key)}"]`) : null;
}

export function dialog(title, ...content) {
  const findOpener = opener();
  function onclose() {
    box.remove();
    placeToasts();
    if (document.activeElement === document.body) findOpener?.()?.focus();
  }
  const close = plainButton(icon("close"), () => box.close(), {
    class: "quiet",
    "aria-label": "Close",
  });
  const box = h(
    "dialog",
    { "aria-label": title, tabindex: -1, onclose },
    h("header", h("h2", title), close),
    content,
  );
  document.body.append(box);
  box.showModal();
  placeToasts();
  return box;
}

/** Takes away the dialogs of a page that the person has left, unless they hold typed text. */
export function leaveDialogs() {
  for (const box of document.querySelectorAll("dialog")) if (!unsaved(box).length) box.remove();
  placeToasts();
}

/**
 * Opens a dialog that runs `work`. On failure it stays open, so nothing typed is lost.
 * If it shows stored text, pass `isThere`: the dialog closes once that says the text is gone.
 * Without that, a dialog that confirms a deletion closes once its item has left the page.
 */
export function ask(title, content, label, work, tone = "primary", isThere = null) {
  const stop = onPulse(async (changed) => {
    if (!box.isConnected) return stop();
    if (isThere && changed.size && !go.disabled && !(await isThere())) box.close();
  });
  const findOpener = tone === "danger" && !isThere && opener();
  function closeWithItem() {
    if (!box.isConnected) events.removeEventListener("redrawn", closeWithItem);
    else if (!go.disabled && !findOpener()) box.close();
  }
  if (findOpener) events.addEventListener("redrawn", closeWithItem);
  const fault = h("p.notice.bad", { role: "alert", hidden: true });
  const go = h("button", { class: tone }, label);
  async function onsubmit(event) {
    event.preventDefault();
    if (go.disabled) return;
    go.disabled = true;
    try {
      const done = await work();
      box.close();
      if (done) toast(done);
    } catch (error) {
      [fault.textContent, fault.hidden, go.disabled] = [error.message, false, false];
    }
    beat();
  }
  const onkeydown = (event) =>
    event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit();
  const cancel = plainButton("Cancel", () => box.close());
  const form = h(
    "form",
    { onsubmit, onkeydown, oninput: () => (fault.hidden = true), autocomplete: "off" },
    content,
    fault,
    h("footer.row", cancel, go),
  );
  const box = dialog(title, form);
  (form.querySelector("textarea, input") ?? cancel).focus();
}

export function askForText(title, about, text, label, work, isThere) {
  const field = h("textarea", { rows: 5, required: true, dir: "auto", "aria-label": "Text" }, text);
  ask(title, [h("p.muted", about), field], label, () => work(field.value), "primary", isThere);
}
