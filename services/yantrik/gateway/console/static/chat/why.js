// What went into the companion's last turn.

import { act } from "../api.js";
import { h } from "../dom.js";
import { counted } from "../format.js";
import { live } from "../live.js";
import { dialog } from "../parts/dialogs.js";

export function explain(session, isWhole = false) {
  const details = (why) => [
    h(
      "p.muted",
      why.model
        ? `${why.model} at ${why.host} got your message, ${counted(why.earlier_exchanges, "earlier exchange")} and what follows.`
        : "No model was asked, so nothing was sent anywhere.",
    ),
    why.machine_notes && [h("h4", "MACHINE.md"), h("pre", why.machine_notes)],
    [...Map.groupBy(why.items, (item) => item.section)].map(([title, items]) => [
      h("h4", title),
      h(
        "ul.history",
        items.map((item) => h("li", h("p.text", item.line), h("p.muted.small", item.why))),
      ),
    ]),
    why.messages &&
      h(
        "details",
        { open: isWhole, "data-key": "prompt" },
        h("summary", "Every word of the prompt"),
        why.messages.map((message) => [h("h4", message.role), h("pre", message.content)]),
      ),
  ];
  const load = () =>
    act("shell", "why", { session }).catch((error) =>
      error.status === 404 ? { none: error.message } : Promise.reject(error),
    );
  const draw = (why) => (why.none ? h("p.muted", why.none) : details(why));
  dialog("What went into the last turn", live({ follows: ["memory"], load, draw }));
}
