// Memories: under a timeline, as the entity graph, or the tombstones of what was forgotten.

import { addressOf } from "../address.js";
import { act } from "../api.js";
import { h } from "../dom.js";
import { counted } from "../format.js";
import { button, heading } from "../parts/controls.js";
import { onPulse, stateOf } from "../pulse.js";
import { graphPage } from "./graph.js";
import { browsing } from "./memories/browsing.js";
import { forgotten } from "./memories/forgotten.js";

const LAYOUTS = [
  ["Timeline", {}, browsing],
  ["Graph", { graph: 1 }, graphPage],
  ["Forgotten", { forgotten: 1 }, forgotten],
];

export function memories(state) {
  const [current, , layout] = LAYOUTS["graph" in state ? 1 : "forgotten" in state ? 2 : 0];
  const links = LAYOUTS.map(([label, open]) =>
    h(
      "a",
      { href: addressOf("memories", open, { as: state.as }), "aria-current": label === current && "page" },
      label,
    ),
  );
  const switcher = h("nav.switcher", { "aria-label": "Layout" }, links);
  return [
    heading("Memories", "What you and your agents have kept.", switcher),
    layout !== forgotten && [state.as && viewingAs(state.as), samplesNotice()],
    layout(state),
  ];
}

const viewingAs = (mind) =>
  h(
    "p.notice.line",
    h("span", "Viewing as ", h("b", mind), ": only what its grants let it recall."),
    h("a", { href: addressOf("memories") }, "View as yourself"),
  );

function samplesNotice() {
  const remove = async () =>
    `Removed ${counted((await act("memory", "remove_samples")).removed, "sample memory", "sample memories")}.`;
  const notice = h(
    "p.notice.line",
    h("span", "Memories marked [sample] are made up."),
    button("Remove sample data", remove, { class: "quiet" }),
  );
  const show = () => (notice.hidden = !stateOf("memory").samples);
  const stop = onPulse(() => (notice.isConnected ? show() : stop()));
  show();
  return notice;
}
