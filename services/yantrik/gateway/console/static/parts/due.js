// The strip that announces a due reminder or a critical notice on every page.

import { act, deed } from "../api.js";
import { h } from "../dom.js";
import { live } from "../live.js";
import { stateOf } from "../pulse.js";
import { button } from "./controls.js";
import { icon } from "./icons.js";
import { snoozeFor } from "./reminders.js";

async function load() {
  if (!stateOf("brain").open) return null;
  const { urges } = await act("brain", "urges").catch(() => ({ urges: [] }));
  const [first, ...others] = urges.filter((urge) => urge.critical || urge.signal === "reminder");
  if (!first) return null;
  return { id: first.id, text: first.text, critical: first.critical, more: others.length };
}

function draw(due) {
  if (!due) return null;
  const { id, text, critical, more } = due;
  const done = deed("brain", "feedback", { id, outcome: "accepted" }, "Done.");
  return h(
    "div.line",
    { class: critical && "bad" },
    h("p", icon("brain"), h("b", critical ? "Critical" : "Reminder"), h("bdi", text)),
    h("a", { href: "#/brain" }, more ? `${more} more in Brain` : "Open in Brain"),
    !critical && button("Done", done, { class: "primary", "data-key": `due-done-${id}` }),
    !critical && button("In an hour", snoozeFor(id), { "data-key": `due-snooze-${id}` }),
  );
}

export const dueStrip = () =>
  live({
    follows: ["brain", "memory"],
    load,
    draw,
    element: h("div.due", { role: "region", "aria-label": "Due now", "aria-live": "polite" }),
  });
