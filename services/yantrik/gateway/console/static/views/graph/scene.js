// A graph's shapes, and drawing them at a given zoom.

import { svg } from "../../dom.js";
import { fitted, placeLabels } from "./labels.js";
import { layOut } from "./layout.js";

const LANDMARKS = 8; // the best connected entities, whose names may cover a dot

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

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
  layOut(dots, links, isUpright);
  dots.sort((a, b) => b.item.match - a.item.match || b.links.length - a.links.length);
  return { dots, links };
}

function dotOf(item, onclick) {
  const { text, width } = fitted(item.name, "600 13px");
  const circle = svg("circle");
  const shape = svg(
    "g.node",
    { role: "button", tabindex: -1, "data-key": `node-${item.key}`, onclick },
    svg("title", item.name),
    svg("circle.target", { r: 14 }),
    circle,
  );
  shape.classList.toggle("match", item.match);
  return { item, width, links: [], circle, shape, label: svg("text.name", { onclick }, text) };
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
  for (const body of [...dots, ...links]) body.at = transform.apply([body.x, body.y]);
  for (const dot of dots) {
    dot.radius = Math.min(4 + 2 * Math.sqrt(dot.links.length), 14) * shrink;
    dot.shape.setAttribute("transform", `translate(${dot.at})`);
    dot.circle.setAttribute("r", dot.radius);
  }
  for (const link of links) for (const path of link.paths) path.setAttribute("d", curve(link));

  const isLit = (body) => lit?.has(body);
  const isLongEnough = ({ from, at, to }) => distance(from.at, at) + distance(at, to.at) > 64;
  const wanted = [...dots, ...links.filter(isLongEnough)];
  const urgent = new Set([...first, ...(lit ? wanted.filter(isLit) : dots.slice(0, LANDMARKS))]);
  for (const body of [...dots, ...links]) body.isUrgent = urgent.has(body);
  const placed = placeLabels([...new Set([...urgent, ...wanted])], dots, frame);
  for (const body of [...dots, ...links]) {
    const spot = placed.get(body);
    body.label.toggleAttribute("hidden", !spot);
    if (spot) body.label.setAttribute("transform", `translate(${spot.x},${spot.y})`);
    for (const part of [body.shape, body.label])
      part.classList.toggle("dim", Boolean(lit) && !isLit(body));
  }
}

/** Returns a path that passes through the link's label, and ends at the rim of its last dot. */
function curve({ from, at: [x, y], to }) {
  const [[ax, ay], [bx, by]] = [from.at, to.at];
  const rim = ([cx, cy]) => {
    const share = (to.radius + 2) / (distance([cx, cy], to.at) || 1);
    return [bx + (cx - bx) * share, by + (cy - by) * share];
  };
  if (from !== to) {
    const control = [2 * x - (ax + bx) / 2, 2 * y - (ay + by) / 2];
    return `M${from.at}Q${control} ${rim(control)}`;
  }
  const [dx, dy] = [((x - ax) * 4) / 3, ((y - ay) * 4) / 3];
  const [out, back] = [0.7, -0.7].map((side) => [ax + dx - dy * side, ay + dy + dx * side]);
  return `M${from.at}C${out} ${back} ${rim(back)}`;
}
