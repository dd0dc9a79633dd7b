// The entity graph: its picture, the memories of the chosen entity or link, and a list of links.

import { writeState } from "../address.js";
import { act } from "../api.js";
import { h, replace } from "../dom.js";
import { counted } from "../format.js";
import { live } from "../live.js";
import { empty, searchBox, whileIncognito } from "../parts/controls.js";
import { chosenPane, linkList } from "./graph/details.js";

const SIZES = [40, 100, 200];
const MAX_NAME = 256;
const follows = ["memory", "grants"];

/** Everything below the heading. `entity` is a node's key, `link` a triple's id, `at` the zoom. */
export function graphPage({ as, q = "", namespace = "", size, entity, link, at }) {
  const state = { q, namespace, size: SIZES.includes(+size) ? +size : SIZES[0], entity, link, at };
  const vantage = () => ({ view_as: as, namespace: state.namespace || null });
  const [pane, links] = [h("div.chosen"), h("section")];
  let graph, picture;

  function save(changes, isStep) {
    const { size, link, at, ...words } = Object.assign(state, changes);
    const open = { graph: 1, size: size !== SIZES[0] && size, link, at };
    if (region.isConnected) writeState(open, { ...words, as }, isStep);
  }

  function reload(changes, isStep) {
    save({ entity: null, link: null, at: null, ...changes }, isStep);
    search.querySelector("input").value = state.q;
    region.refresh();
  }

  const chosen = () =>
    graph.nodes.find((node) => node.key === state.entity) ??
    graph.edges.find((edge) => edge.id === state.link);

  function choose(item) {
    const before = chosen();
    save({ entity: item?.key, link: item?.id }, true);
    showChosen();
    if (!item) return picture.focus(before);
    pane.firstChild.focus({ preventScroll: true });
    pane.scrollIntoView({ block: "nearest" });
    picture.reveal();
  }

  function showChosen() {
    const item = chosen();
    const centre = () => reload({ q: item.name, entity: item.key }, true);
    replace(pane, item && chosenPane(item, vantage(), { close: () => choose(null), centre }));
    replace(links, linkList(graph.edges, item, choose));
    picture.mark(item);
  }

  async function load() {
    const asked = { ...vantage(), focus: state.q.trim().slice(0, MAX_NAME) || null };
    const [found, { graphPicture }] = await Promise.all([
      act("memory", "entity_graph", { ...asked, limit: state.size }),
      import("./graph/picture.js"), // with its library, which no other page needs
    ]);
    picture ??= graphPicture(choose, (at) => save({ at }));
    return { ...found, asked };
  }

  function draw(found) {
    if (found.incognito) return whileIncognito();
    if (!found.nodes.length) return nothing(found.asked);
    graph = found;
    picture.show(graph, state.at);
    showChosen();
    return [summary(found), h("div.explorer", picture.element, pane), links];
  }

  const region = live({ follows, load, draw });
  const search = searchBox("Find an entity", (q) => reload({ q }));
  search.querySelector("input").value = q;
  const sizes = h(
    "select",
    { "aria-label": "Size", onchange: () => reload({ size: +sizes.value }, true) },
    SIZES.map((value) => h("option", { value, selected: value === state.size }, `${value} entities`)),
  );
  const namespaces = namespaceFilter(as, namespace, (namespace) => reload({ namespace }, true));
  return [search, h("div.filters", namespaces, sizes), region];
}

function namespaceFilter(viewAs, first, changed) {
  let chosen = first;
  const onchange = () => changed((chosen = element.value));
  const element = h("select", { "aria-label": "Namespace", onchange });
  const option = (value) =>
    h("option", { value, selected: value === chosen }, value || "Every namespace");
  const load = async () =>
    Object.keys((await act("memory", "facets", { view_as: viewAs })).namespace);
  const draw = (names) => [...new Set(["", ...names, chosen])].map(option);
  return live({ follows, load, draw, element });
}

function summary({ nodes, edges, more, asked }) {
  const counts = `${counted(nodes.length, "entity", "entities")} and ${counted(edges.length, "link")}`;
  const rest = asked.focus ? "More are near it." : "These are the best connected: search for others.";
  const note = `${counts}. ${more ? rest : ""} Choose one to see its memories.`;
  return h("p.muted.count", { role: "status" }, note);
}

function nothing({ focus, namespace, view_as: viewAs }) {
  if (focus)
    return empty(
      "search",
      "No entity has that name",
      h("p", "Clear the search to see the best connected ones."),
    );
  if (namespace) return empty("search", "This namespace has no links");
  if (viewAs) return empty("minds", `${viewAs} sees no links`);
  return empty(
    "minds",
    "No links yet",
    h("p", "Agents and the companion add them as they learn. So can you:"),
    h("pre", "yantrik relate Tidepool uses Postgres"),
  );
}
