// Memories: newest first or by a search, under a timeline; or as the entity graph.

import { act } from "../api.js";
import { h, replace } from "../dom.js";
import { clock, counted, dayHeading, number } from "../format.js";
import { live } from "../live.js";
import { bars } from "../parts/charts.js";
import {
  button,
  empty,
  heading,
  plainButton,
  searchBox,
  whileIncognito,
} from "../parts/controls.js";
import { memoryCard } from "../parts/memory.js";
import { onPulse, stateOf } from "../pulse.js";
import { filters } from "./filters.js";
import { graphPage } from "./graph.js";

const PAGE = 50;

export function memories(params) {
  const viewAs = params.as,
    asGraph = "graph" in params;
  if (asGraph)
    return [
      heading("Memories", "What you and your agents have kept.", switcher(viewAs, asGraph)),
      samplesNotice(),
      graphPage(params),
    ];
  let query = "",
    offset = 0;

  function changed() {
    offset = 0;
    for (const region of regions) region.refresh();
  }
  const search = searchBox(asGraph ? "Find an entity" : "Search by meaning or by words", (text) => {
    query = text;
    changed();
  });
  const filter = filters(viewAs, changed);

  function turnTo(place) {
    offset = place;
    regions.at(-1).refresh();
    search.scrollIntoView({ block: "end" });
  }

  async function loadPage() {
    const asked = { ...filter.values(), view_as: viewAs, query, offset, limit: PAGE };
    const found = await act("memory", "browse", asked);
    if (found.memories.length || !offset) return { ...found, asked };
    offset = 0; // this page of results is now empty, so show the first
    return loadPage();
  }

  async function loadTimeline() {
    const { since, until, ...rest } = filter.values();
    return query.trim()
      ? null
      : { ...(await act("memory", "timeline", { ...rest, view_as: viewAs })), since, until };
  }

  const choose = (period) => filter.set({ since: period?.since ?? "", until: period?.until ?? "" });
  const follows = ["memory", "grants"];
  const regions = [
        live({
          follows,
          load: loadTimeline,
          draw: (found) => found?.bars.length > 0 && bars(found, found, choose),
        }),
        live({ follows, load: loadPage, draw: (found) => page(found, turnTo) }),
      ];
  filter.element.classList.toggle("for-graph", asGraph);
  return [
    heading("Memories", "What you and your agents have kept.", switcher(viewAs, asGraph)),
    viewAs &&
      h(
        "p.notice.line",
        h("span", "Viewing as ", h("b", viewAs), ": only what its grants let it recall."),
        h("a", { href: "#/memories" }, "View as yourself"),
      ),
    samplesNotice(),
    search,
    filter.element,
    regions,
  ];
}

function switcher(viewAs, asGraph) {
  const link = (label, graphed) => {
    const params = new URLSearchParams({
      ...(viewAs && { as: viewAs }),
      ...(graphed && { graph: "" }),
    });
    return h(
      "a",
      { href: `#/memories?${params}`, "aria-current": graphed === asGraph && "page" },
      label,
    );
  };
  return h(
    "nav.switcher",
    { "aria-label": "Layout" },
    link("Timeline", false),
    link("Graph", true),
  );
}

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

function page(found, turnTo) {
  const { query, offset } = found.asked;
  if (found.incognito) return whileIncognito();
  if (!found.memories.length) return nothing(found.asked);
  if (query.trim()) {
    const completed = found.completed.length ? ` for ${found.completed.join(", ")}` : "";
    const count =
      found.total === PAGE ? `The best ${PAGE} matches` : counted(found.total, "match", "matches");
    return [
      h(
        "p.muted.count",
        { role: "status" },
        found.total ? `${count}${completed}` : "Nothing is about that. These are the nearest.",
      ),
      h(
        "div.list",
        found.memories.map((memory) => memoryCard(memory)),
      ),
    ];
  }
  const days = Map.groupBy(found.memories, (memory) => dayHeading(memory.at));
  const end = offset + found.memories.length;
  return [
    [...days].map(([title, some]) =>
      h(
        "section.day",
        h("h2", title),
        h(
          "div.list",
          some.map((memory) => memoryCard(memory, clock(memory.at))),
        ),
      ),
    ),
    h(
      "nav.pager",
      { "aria-label": "Pages" },
      plainButton("Newer", () => turnTo(Math.max(offset - PAGE, 0)), {
        disabled: !offset,
        "data-key": "newer",
      }),
      h("span.muted", `${number(offset + 1)} to ${number(end)} of ${number(found.total)}`),
      plainButton("Older", () => turnTo(end), {
        disabled: end >= found.total,
        "data-key": "older",
      }),
    ),
  ];
}

function nothing({ query, offset, limit, view_as: viewAs, ...chosen }) {
  if (Object.keys(chosen).length)
    return empty("search", "Nothing fits these filters", h("p", "Clear one, and more will show."));
  if (viewAs)
    return empty(
      "minds",
      `${viewAs} sees no memories`,
      h("p", h("a", { href: "#/minds" }, "Its grants"), " say what it may recall."),
    );
  const load = async () =>
    `Loaded ${counted((await act("memory", "load_samples")).memories, "sample memory", "sample memories")}.`;
  return empty(
    "memories",
    "Nothing is remembered yet",
    h("p", "Tell the companion something, or start in a terminal:"),
    h("pre", 'yantrik remember "The spare key is under the blue flowerpot"\nyantrik connect'),
    button("Load sample data", load, { class: "primary" }),
  );
}
