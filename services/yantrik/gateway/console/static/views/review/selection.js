// The ticked items of one list, and the bar that decides on them together.

import { h } from "../../dom.js";
import { number } from "../../format.js";
import { button, plainButton } from "../../parts/controls.js";

export function selection() {
  let ids = new Set();
  let [element, count, progress] = [null, null, null];

  function show() {
    element.hidden = !ids.size;
    count.textContent = progress ?? `${number(ids.size)} selected`;
    for (const one of element.querySelectorAll("button")) one.disabled = Boolean(progress);
  }

  function set(wanted) {
    ids = new Set(wanted);
    for (const box of document.querySelectorAll("main input.tick")) box.checked = ids.has(box.value);
    show();
  }

  const tick = (id, text) =>
    h("input.tick", {
      type: "checkbox",
      value: id,
      checked: ids.has(id),
      "aria-label": `Select: ${text.slice(0, 60).toWellFormed()}`,
      "aria-keyshortcuts": "x",
      "data-key": `tick-${id}`,
      onchange: ({ target }) => set(target.checked ? [...ids, id] : [...ids].filter((one) => one !== id)),
    });

  const all = (label, wanted) =>
    plainButton(label, () => set([...ids, ...wanted]), { "data-key": label.replace(/\P{L}/gu, "") });

  /** `present` are the ids that can be ticked, in order. Each deed gets the ticked ones. */
  function bar(present, deeds) {
    ids = new Set(present.filter((one) => ids.has(one)));
    const report = (text) => ((progress = text), show());
    const run = (work) => async () => {
      report("Working…");
      try {
        const done = await work(present.filter((one) => ids.has(one)), report);
        set([]);
        return done;
      } finally {
        report(null);
      }
    };
    count = h("b", { role: "status" });
    element = h(
      "div.selection",
      { role: "toolbar", "aria-label": "Selection" },
      count,
      Object.entries(deeds).map(([label, work]) => button(label, run(work), { "data-key": label })),
      plainButton("Deselect", () => set([]), { class: "quiet" }),
    );
    show();
    return element;
  }

  return { tick, all, bar };
}
