// The timeline layout: the search box, the filters and the list, with their state in the address.

import { addressOf, writeState } from "../../address.js";
import { act } from "../../api.js";
import { h } from "../../dom.js";
import { live } from "../../live.js";
import { bars } from "../../parts/charts.js";
import { button, plainButton, searchBox } from "../../parts/controls.js";
import { addMemory } from "../../parts/editing.js";
import { filters } from "./filters.js";
import { askForTopic } from "./forgotten.js";
import { MOST, PAGE, results } from "./results.js";
import { selection } from "./selection.js";

const follows = ["memory", "grants"];

export function browsing(state) {
  const viewAs = state.as,
    ids = state.ids?.split(",").slice(0, MOST);
  let query = state.q ?? "";
  // A list shows its nth page. A search shows its first n, since a deeper one may rank differently.
  let page = Math.min(Math.max(parseInt(state.page) || 1, 1), 1e6);

  function record(isStep) {
    const { since, until, ...names } = filter.values();
    const words = { as: viewAs, q: query, ids: state.ids, ...names };
    writeState({ since, until, page: page > 1 && page }, words, isStep);
  }

  function changed(isStep = true) {
    page = 1;
    record(isStep);
    for (const region of [filter, timeline, list]) region.refresh();
  }

  function searchFor(text) {
    if (!search.isConnected || text === query) return;
    const isStep = !query || !text; // so that Back does not go through each letter
    query = text;
    changed(isStep);
  }

  function turnTo(wanted) {
    page = wanted;
    record(!isSearch());
    list.refresh();
    if (!isSearch()) list.closest("main").scrollTo(0, 0);
  }

  const isSearch = () => !ids && Boolean(query.trim());
  const browse = (more) =>
    act("memory", "browse", { ...filter.values(), view_as: viewAs, query, ids, passages: true, ...more });

  async function loadPage() {
    const asked = { query: isSearch() ? query : "", page, viewAs, ids, chosen: filter.values() };
    const found = await browse(
      isSearch() ? { limit: Math.min(page * PAGE, MOST) } : { offset: (page - 1) * PAGE, limit: PAGE },
    );
    if (found.memories.length || !found.total || asked.page !== page) return { ...found, asked };
    page = Math.ceil(found.total / PAGE); // this page is now empty, so show the last
    if (list.isConnected) record(false);
    return loadPage();
  }

  async function loadTimeline() {
    const { since, until, ...rest } = filter.values();
    if (ids || isSearch()) return null;
    return { ...(await act("memory", "timeline", { ...rest, view_as: viewAs })), since, until };
  }

  const choose = (period) => filter.set({ since: period?.since ?? "", until: period?.until ?? "" });
  const search = searchBox("Search by meaning, words or id", searchFor, query);
  const filter = filters(state, isSearch, changed);
  const selected = selection(viewAs);
  const deeds = {
    turnTo,
    tickFor: selected.tickFor,
    selectAll: async () => selected.add((await browse({ limit: MOST })).memories),
  };
  const timeline = live({
    follows,
    load: loadTimeline,
    draw: (found) => found?.bars.length > 0 && bars(found, found, choose),
  });
  const list = live({ follows, load: loadPage, draw: (found) => results(found, deeds) });
  const tools = !viewAs && [
    button("Add a memory", () => addMemory(filter.values()), { class: "primary" }),
    plainButton("Forget a topic", () => askForTopic(query)),
  ];
  const controls = [h("div.finder", search, tools), filter.element, timeline];
  return [ids ? justThese(viewAs) : controls, list, selected.element];
}

const justThese = (viewAs) =>
  h(
    "p.notice.line",
    h("span", "Showing only some of the memories."),
    h("a", { href: addressOf("memories", {}, { as: viewAs }) }, "Show all"),
  );
