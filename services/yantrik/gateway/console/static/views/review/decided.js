// The person's recent decisions, each with Undo.

import { addressOf } from "../../address.js";
import { act } from "../../api.js";
import { h } from "../../dom.js";
import { counted, moment, number } from "../../format.js";
import { button, empty } from "../../parts/controls.js";
import { takeBack } from "../../parts/undo.js";
import { keyed, pageOf, pager } from "./cards.js";

const PAGE = 50;
const ABOUT = "What you forgot is not listed, and cannot be undone. A decision about it goes with it.";

/** Only the shell can write MACHINE.md. */
export async function undoNotes([id]) {
  await act("shell", "undo_notes", { id });
  return "Undone. MACHINE.md is as it was.";
}

export const decided = {
  title: "Decided",
  load: ({ offset }) => pageOf("decisions", offset, PAGE),
  draw(found, { ticks, turnTo }) {
    if (!found.total)
      return empty("waiting", "No decisions yet", h("p", "What you settle, correct, class or accept is listed here, and can be undone."));
    const ids = found.decisions.filter((one) => !one.replaced_notes).map(({ id }) => id);
    return [
      h("div.line", h("p.muted", ABOUT), ids.length > 1 && ticks.all("Select this page", ids)),
      h("div.list", found.decisions.map((decision) => row(decision, ticks))),
      pager(found, PAGE, turnTo),
      ticks.bar(ids, { Undo: (chosen) => takeBack(chosen.toReversed()) }),
    ];
  },
};

function row({ id, title, at, memories, total, replaced_notes: isOfNotes }, ticks) {
  const text = (one) => h("p.text", { dir: "auto" }, one.replaced ? h("del.muted", one.text) : one.text);
  const more = total - memories.length;
  const address = addressOf("memories", { ids: memories.filter((one) => !one.replaced).map((one) => one.id).join() });
  return h(
    "article.memory.decision",
    { tabindex: -1, "data-item": true, "data-key": id },
    h(
      "div.said",
      isOfNotes ? h("span.no-tick") : ticks.tick(id, title),
      h(
        "div",
        h("h3", title, more > 0 && `: ${counted(total, "memory", "memories")}`),
        memories.map(text),
        h(
          "p.facts",
          more > 0 && h("span", `and ${number(more)} more`),
          h("time", { datetime: at }, moment(at)),
          h("span", id.slice(0, 8)),
          !more && memories.some((one) => !one.replaced) && h("a", { href: address }, "Show in Memories"),
        ),
      ),
    ),
    h("div.row.answers", button("Undo", () => (isOfNotes ? undoNotes : takeBack)([id]), keyed("undo", id, "u"))),
  );
}
