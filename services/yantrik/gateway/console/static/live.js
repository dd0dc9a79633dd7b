// A region that follows the services. It is redrawn only when its data differs.

import { events } from "./api.js";
import { h, replace } from "./dom.js";
import { onPulse } from "./pulse.js";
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

const unlessTicking = (key, value) => (key === "seconds_left" ? undefined : value);

/** `follows` names the services whose changes matter. With none, it loads at every pulse. */
export function live({ follows, load, draw, element = h("div") }) {
  let latest = 0,
    shown = null,
    loading = false,
    outdated = false;

  async function refresh() {
    const mine = ++latest;
    [loading, outdated] = [true, false];
    const outcome = await Promise.resolve()
      .then(load)
      .then(
        (data) => ({ data }),
        (error) => ({ error: error.message }),
      );
    await released;
    if (mine !== latest) return;
    loading = false;
    outdated ||= Boolean(outcome.error);
    element.removeAttribute("aria-busy");
    const fresh = JSON.stringify(outcome, unlessTicking);
    if (fresh === shown) return;
    const firstDraw = shown === null;
    shown = fresh;
    redraw(
      element,
      outcome.error ? h("p.notice.bad", { role: "alert" }, outcome.error) : draw(outcome.data),
    );
    noteMoves({ firstDraw });
    events.dispatchEvent(new Event("redrawn"));
  }

  const stop = onPulse((changed) => {
    if (!element.isConnected) return stop();
    outdated ||= !follows || follows.some((service) => changed.has(service));
    if (outdated && !loading) refresh();
  });
  element.setAttribute("aria-busy", "true");
  refresh();
  return Object.assign(element, { refresh });
}

/** Keeps the focus and the open folds, by their data-key. */
function redraw(element, content) {
  const keyed = () => [...element.querySelectorAll("[data-key]")];
  const before = keyed();
  const place = before.indexOf(document.activeElement);
  const open = new Set(before.filter((one) => one.open).map((one) => one.dataset.key));
  replace(element, content);
  const after = keyed();
  for (const one of after) if (open.has(one.dataset.key)) one.open = true;
  if (place < 0) return;
  // If its item has gone, never a button of the next: a second Enter would act on that.
  const items = after.filter((one) => one.matches("[data-item]"));
  const heir =
    items.find((one) => after.indexOf(one) >= place - 3) ??
    items.at(-1) ??
    element.closest("[tabindex]");
  (after.find((one) => one.dataset.key === before[place].dataset.key) ?? heir)?.focus({
    preventScroll: true,
  });
}
