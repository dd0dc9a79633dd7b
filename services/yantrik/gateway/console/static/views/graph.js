// The entity graph, with its triples listed beside it.

import { act, deed } from "../api.js";
import { h, onKeys, svg } from "../dom.js";
import { counted, writer } from "../format.js";
import { live } from "../live.js";
import { arrange } from "../parts/arrange.js";
import { empty, plainButton, whileIncognito } from "../parts/controls.js";
import { ask } from "../parts/dialogs.js";

const [WIDTH, HEIGHT] = [860, 480];
const LABELLED_EDGES = 30;

const short = (text) => ([...text].length > 24 ? `${[...text].slice(0, 23).join("")}…` : text);

/** `vantage()` returns the mind and namespace to view as, and `focus()` the central entity. */
export function graph(vantage, focus, setFocus) {
  const load = async () => ({
    ...(await act("memory", "entity_graph", { ...vantage(), focus: focus() || null })),
    focus: focus(),
  });
  function draw(found) {
    if (found.incognito) return whileIncognito();
    if (!found.nodes.length) return nothing(found.focus);
    const note = `${counted(found.nodes.length, "entity", "entities")}${found.more ? ", of more" : ""}. Choose one to see what is near it.`;
    return [
      h("p.muted.count", note),
      h("div.card.graph", picture(found, setFocus)),
      h("ul.list", found.edges.map(tripleRow)),
    ];
  }
  return live({ follows: ["memory", "grants"], load, draw });
}

function nothing(focus) {
  if (focus)
    return empty(
      "search",
      "No entity has that name",
      h("p", "Clear the search to see the best connected ones."),
    );
  return empty(
    "minds",
    "No relations yet",
    h("p", "Agents and the companion add them as they learn. So can you:"),
    h("pre", "yantrik relate Tidepool uses Postgres"),
  );
}

function picture({ nodes, edges, focus }, setFocus) {
  const places = arrange(
    nodes.map((node) => node.key),
    edges.map((edge) => [edge.from, edge.to]),
    WIDTH,
    HEIGHT,
  );
  const radius = (key) =>
    Math.min(5 + 1.5 * edges.filter((edge) => edge.from === key || edge.to === key).length, 16);
  function arrow(edge) {
    const [a, b] = [places.get(edge.from), places.get(edge.to)];
    const share = 1 - (radius(edge.to) + 4) / (Math.hypot(b.x - a.x, b.y - a.y) || 1);
    return [
      svg("line", {
        x1: a.x,
        y1: a.y,
        x2: a.x + (b.x - a.x) * share,
        y2: a.y + (b.y - a.y) * share,
        "marker-end": "url(#arrow)",
      }),
      edges.length <= LABELLED_EDGES &&
        svg(
          "text.predicate",
          { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 + 4 },
          short(edge.predicate.replace("[sample] ", "")),
        ),
    ];
  }
  function dot({ key, name }) {
    const { x, y } = places.get(key),
      chosen = name.toLowerCase() === focus.trim().toLowerCase();
    const onclick = () => setFocus(chosen ? "" : name);
    const onkeydown = onKeys(["Enter", " "], onclick);
    return svg(
      "g.node",
      {
        role: "button",
        tabindex: 0,
        "aria-label": name,
        "aria-pressed": String(chosen),
        "data-key": key,
        onclick,
        onkeydown,
      },
      svg("circle", { cx: x, cy: y, r: radius(key) }),
      svg("text", { x, y: y - radius(key) - 7 }, short(name)),
    );
  }
  const head = svg(
    "marker",
    {
      id: "arrow",
      viewBox: "0 0 8 8",
      refX: 7,
      refY: 4,
      markerWidth: 6,
      markerHeight: 6,
      orient: "auto",
    },
    svg("path", { d: "M0 0L8 4L0 8z" }),
  );
  return svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "group", "aria-label": "Entity graph" },
    head,
    edges.map(arrow),
    nodes.map(dot),
  );
}

function tripleRow(triple) {
  const { subject, predicate, object, namespace } = triple;
  const words = () =>
    h("p.text", h("bdi", h("b", subject)), " ", h("bdi", predicate), " ", h("bdi", h("b", object)));
  const forget = () =>
    ask(
      "Forget this relation?",
      [h("blockquote", words()), h("p.muted", "A memory that it came from stays.")],
      "Forget for good",
      deed("memory", "forget_triples", { subject, predicate, object, namespace }, "Forgot it."),
      "danger",
    );
  return h(
    "li.line",
    words(),
    h("span.muted", `from ${writer(triple.writer)}`),
    plainButton("Forget", forget, { class: "quiet danger", "data-key": triple.id }),
  );
}
