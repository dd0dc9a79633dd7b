// The memories that are private only because their class is in doubt.

import { act } from "../../api.js";
import { h } from "../../dom.js";
import { counted } from "../../format.js";
import { button, empty } from "../../parts/controls.js";
import { facts, quote } from "../../parts/facts.js";
import { withUndo } from "../../parts/undo.js";
import { keyed, keyHint, pageOf, pager } from "./cards.js";

const PAGE = 50;
const ABOUT =
  "These may be about health, money or a private matter, so they are private until you say. Similar memories then lean the same way.";

export const held = {
  title: "Held",
  load: ({ offset }) => pageOf("held_memories", offset, PAGE),
  draw(found, { ticks, turnTo }) {
    // Only a page can be selected, so that nothing is shared unseen.
    const ids = found.memories.map(({ id }) => id);
    if (!ids.length) return empty("yes", "No memories are held");
    return [
      h("div.line", h("p.muted", ABOUT), ids.length > 1 && ticks.all("Select this page", ids)),
      keyHint([["s", "share"], ["p", "keep private"], ["x", "select"], ["u", "undo"]]),
      h("div.list", found.memories.map((memory) => row(memory, ticks))),
      pager(found, PAGE, turnTo),
      ticks.bar(ids, { Share: share, "Keep private": keepPrivate }),
    ];
  },
};

const classAs = (sensitivity, done) => async (chosen) => {
  const { ids, decision } = await act("memory", "classify_held", { ids: chosen, sensitivity });
  return withUndo(done(counted(ids.length, "memory", "memories")), [decision]);
};
const share = classAs("ordinary", (what) => `Shared ${what} with your agents.`);
const keepPrivate = classAs("private", (what) => `Kept ${what} private.`);

/** Shows all that sharing would reveal. */
function row(memory, ticks) {
  const { id, text, metadata } = memory;
  return h(
    "article.memory",
    { tabindex: -1, "data-item": true, "data-key": id },
    h(
      "div.said",
      ticks.tick(id, text),
      h("div", quote(text), metadata && h("pre", JSON.stringify(metadata)), facts({ ...memory, sensitivity: "ordinary" })),
    ),
    h(
      "div.row.answers",
      button("Share", () => share([id]), keyed("share", id, "s")),
      button("Keep private", () => keepPrivate([id]), keyed("private", id, "p")),
    ),
  );
}
