// A graph's shapes, and drawing them at a given zoom.

import { svg } from "../../dom.js";
import { assignLanes, curve } from "./curves.js";
import { fitted, placeLabels } from "./labels.js";
import { layOut } from "./layout.js";

const LANDMARKS = 8; // the best connected entities, whose names may cover a dot

/** Returns the dots, best connected first, and the links. Each has its node or edge as `item`. */
export function sceneOf({ nodes, edges }, isUpright, choose) {
  const byKey = new Map(nodes.map((node) => [node.key, dotOf(node, () => choose(node))]));
  const links = edges.map((edge) => ({
    ...linkOf(edge, () => choose(edge)),
    from: byKey.get(edge.from),
    to: byKey.get(edge.to),
  }));
  for (const link of links) for (const end of [link.from, link.to]) end.links.push(link);
  const dots = [...byKey.values()];
  assignLanes(links);
  layOut(dots, links, isUpright);
  dots.sort((a, b) => b.item.match - a.item.match || b.links.length - a.links.length);
  return { dots, links };
}

function dotOf(item, onclick) {
  const { text, width } = fitted(item.name, "600 13px");
  const [target, circle] = [svg("circle.target"), svg("circle")];
  const shape = svg(
    "g.node",
    { role: "button", tabindex: -1, "data-key": `node-${item.key}`, onclick },
    svg("title", item.name),
    target,
    circle,
  );
  shape.classList.toggle("match", item.match);
  const label = svg("text.name", { onclick }, text);
  return { item, width, links: [], target, circle, shape, label };
}

function linkOf(item, onclick) {
  const { text, width } = fitted(item.predicate.replace("[sample] ", ""), "400 12px");
  const paths = [svg("path.target"), svg("path", { "marker-end": "url(#arrow)" })];
  const title = svg("title", `${item.subject} ${item.predicate} ${item.object}`);
  const shape = svg("g.link", { onclick }, title, paths);
  return { item, width, paths, shape, label: svg("text.predicate", { onclick }, text) };
}

/** Returns a dot or link together with all that it touches. */
export const around = (body) =>
  new Set([body, ...(body.links ?? [body]).flatMap((link) => [link.from, link.to, link])]);

/** `first` are the bodies whose labels matter most, and `lit` those that are not dimmed. */
export function paint({ dots, links }, transform, frame, first, lit) {
  const shrink = Math.min(Math.max(transform.k * 1.3, 0.4), 1);
  for (const dot of dots) {
    dot.at = transform.apply([dot.x, dot.y]);
    dot.radius = Math.min(4 + 2 * Math.sqrt(dot.links.length), 14) * shrink;
    dot.shape.setAttribute("transform", `translate(${dot.at})`);
    dot.circle.setAttribute("r", dot.radius);
    dot.target.setAttribute("r", 18 * shrink);
  }
  for (const link of links) {
    const { path, points } = curve(link);
    link.points = points;
    for (const line of link.paths) line.setAttribute("d", path);
  }

  const all = [...dots, ...links];
  const next = lit ? all.filter((body) => lit.has(body)) : dots.slice(0, LANDMARKS);
  const placed = placeLabels(new Set([...first, ...next]), all, frame);
  for (const body of all) {
    const spot = placed.get(body);
    body.label.toggleAttribute("hidden", !spot);
    if (spot) body.label.setAttribute("transform", `translate(${spot.x},${spot.y})`);
    for (const part of [body.shape, body.label])
      part.classList.toggle("dim", Boolean(lit) && !lit.has(body));
  }
}
