// The ticked memories, and the bar that acts on them. They stay ticked from one search to the next.

import { addressOf } from "../../address.js";
import { act } from "../../api.js";
import { h, replace } from "../../dom.js";
import { number } from "../../format.js";
import { live } from "../../live.js";
import { button, plainButton, toast } from "../../parts/controls.js";
import { setClass } from "../../parts/editing.js";
import { forgetMemories } from "../../parts/forgetting.js";
import { MOST } from "./results.js";

const KEY = "yantrik-selection";

export function selection(viewAs) {
  const key = viewAs ? `${KEY}-${viewAs}` : KEY;
  let ids = new Set(JSON.parse(sessionStorage.getItem(key)));
  const bar = h("div.selection", { role: "toolbar", "aria-label": "Selection" });
  const fetch = async () =>
    (await act("memory", "browse", { ids: [...ids], view_as: viewAs, limit: MOST })).memories;

  function set(wanted) {
    if (wanted.length > MOST) toast(`At most ${number(MOST)} can be selected at once.`, "warn");
    ids = new Set(wanted.slice(0, MOST));
    sessionStorage.setItem(key, JSON.stringify([...ids]));
    for (const box of document.querySelectorAll("main input.tick")) box.checked = ids.has(box.value);
    draw();
  }
  const add = (memories) => set([...new Set([...ids, ...memories.map((one) => one.id)])]);
  const clear = () => set([]);

  async function pair() {
    const [a, b] = ids;
    const { id } = await act("memory", "pair_memories", { a, b });
    clear();
    location.hash = addressOf("review", { card: id });
  }

  function draw() {
    bar.hidden = !ids.size;
    const show = () => (location.hash = addressOf("memories", {}, { as: viewAs, ids: [...ids].join() }));
    replace(
      bar,
      h("b", { role: "status" }, `${number(ids.size)} selected`),
      plainButton("Show", show),
      button("Class", async () => setClass(await fetch())),
      button("These conflict", pair, {
        disabled: ids.size !== 2,
        title: "Select two that contradict each other, to settle them in Review",
      }),
      button("Forget", () => forgetMemories([...ids], clear), { class: "danger" }),
      plainButton("Deselect", clear, { class: "quiet" }),
    );
  }

  function tickFor({ id, text }) {
    const onchange = ({ target }) =>
      target.checked ? add([{ id }]) : set([...ids].filter((one) => one !== id));
    return h("input.tick", {
      type: "checkbox",
      value: id,
      checked: ids.has(id),
      "aria-label": `Select: ${text.slice(0, 60).toWellFormed()}`,
      "data-key": `tick-${id}`,
      onchange,
    });
  }

  /** Drops what was forgotten, and follows what was corrected. */
  async function follow() {
    const before = ids;
    const now = ids.size ? (await fetch()).map((one) => one.id) : [];
    if (before === ids && now.join() !== [...ids].join()) set(now);
  }

  draw();
  const follower = live({
    follows: ["memory", "grants"],
    load: follow,
    draw: () => null,
    element: h("div", { hidden: true }),
  });
  return { element: [bar, follower], add, tickFor };
}
