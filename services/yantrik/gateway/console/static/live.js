// A part of the page that reloads when a service changes, and redraws only if its data differs.

import { events } from "./api.js";
import { h, replace } from "./dom.js";
import { onPulse, silenceOf } from "./pulse.js";
import { noteMoves } from "./settling.js";

let released = Promise.resolve();

// A redraw between press and release would lose the click.
addEventListener("pointerdown", () => {
  released = new Promise((resolve) => {
    for (const end of ["pointerup", "pointercancel"])
      addEventListener(end, () => setTimeout(resolve), { once: true });
    setTimeout(resolve, 1500);
  });
});

const withoutCountdown = (key, value) => (key === "seconds_left" ? undefined : value);

/**
 * `follows` names the services whose changes matter. With none, it loads at every pulse.
 * `needs` names a service without which it shows only why that does not answer.
 */
export function live({ follows, needs, load, draw, element = h("div") }) {
  let latest = 0,
    shown = null,
    loading = false,
    outdated = false;

  async function refresh() {
    const mine = ++latest;
    [loading, outdated] = [true, false];
    const outcome = await Promise.resolve()
      .then(() => (silenceOf(needs) ? Promise.reject(new Error(silenceOf(needs))) : load()))
      .then(
        (data) => ({ data }),
        (error) => ({ error: error.message }),
      );
    await released;
    if (mine !== latest) return;
    loading = false;
    outdated ||= Boolean(outcome.error);
    element.removeAttribute("aria-busy");
    const fresh = JSON.stringify(outcome, withoutCountdown);
    if (fresh === shown) return;
    const firstDraw = shown === null;
    shown = fresh;
    redraw(
      element,
      outcome.error
        ? h("p.notice.bad.failure", { role: "alert" }, outcome.error)
        : draw(outcome.data),
    );
    showEachFailureOnce();
    noteMoves({ firstDraw });
    events.dispatchEvent(new Event("redrawn"));
  }

  const stop = onPulse((changed, asked) => {
    if (!element.isConnected) return stop();
    outdated ||= follows
      ? follows.some((service) => changed.has(service))
      : !needs || asked.includes(needs);
    if (outdated && (!loading || silenceOf(needs))) refresh();
  });
  element.setAttribute("aria-busy", "true");
  refresh();
  return Object.assign(element, { refresh });
}

/** Several parts of a page fail for one cause, which the page's banner may name too. */
export function showEachFailureOnce() {
  let told = document.querySelector("main .trouble:not([hidden])")?.textContent ?? "";
  for (const failure of document.querySelectorAll("main .failure")) {
    failure.hidden = told.includes(failure.textContent);
    told += failure.textContent;
  }
}

/** Replaces the content, keeping the focus and the open <details> by their data-key. */
function redraw(element, content) {
  const keyed = () => [...element.querySelectorAll("[data-key]")];
  const before = keyed();
  const place = before.indexOf(document.activeElement);
  const open = new Set(before.filter((one) => one.open).map((one) => one.dataset.key));
  replace(element, content);
  const after = keyed();
  for (const one of after) if (open.has(one.dataset.key)) one.open = true;
  if (place < 0) return;
  // If the focused item is gone, focus the next item, not its button, which Enter would press.
  const items = after.filter((one) => one.matches("[data-item]"));
  const fallback =
    items.find((one) => after.indexOf(one) >= place - 3) ??
    items.at(-1) ??
    element.closest("[tabindex]");
  (after.find((one) => one.dataset.key === before[place].dataset.key) ?? fallback)?.focus({
    preventScroll: true,
  });
}
