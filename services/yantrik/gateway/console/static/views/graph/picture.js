// The graph's picture, which the mouse, touch and keys pan and zoom.

import { h, replace, svg } from "../../dom.js";
import { plainButton } from "../../parts/controls.js";
import "../../vendor/d3/d3.min.js";
import { around, paint, sceneOf } from "./scene.js";

const { extent, least, select, zoom, zoomIdentity, zoomTransform } = globalThis.d3;

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const [MARGIN, PAN, STEP] = [36, 80, 1.5];
const [FARTHEST, CLOSEST_FIT, CLOSEST] = [0.05, 1.5, 4];

/** `choose` gets a node or an edge. `moved` gets the zoom and centre, as `show` takes them. */
export function graphPicture(choose, moved) {
  const canvas = svg("svg", { role: "group", "aria-label": "Entity graph", onkeydown });
  const zooming = zoom().scaleExtent([FARTHEST, CLOSEST]).clickDistance(4).on("zoom", draw);
  const surface = select(canvas).call(zooming).on("dblclick.zoom", null);
  let scene, drawn, chosen, pointed, timer;
  let [width, height] = [0, 0];
  let place = null; // [zoom, x, y] of the centre, or null while the whole graph is fitted

  const bodies = () => [...scene.dots, ...scene.links];
  const keyOf = (item) => item?.id ?? item?.key;
  const bodyOf = (item) => bodies().find((body) => keyOf(body.item) === keyOf(item));

  function draw() {
    const covered = {
      x: tools.offsetLeft + tools.offsetWidth / 2,
      y: tools.offsetTop + tools.offsetHeight / 2,
      width: tools.offsetWidth,
      height: tools.offsetHeight,
    };
    const first = [pointed, chosen].filter(Boolean);
    paint(scene, zoomTransform(canvas), { width, height, covered }, first, chosen && around(chosen));
  }

  function framing(some) {
    const [[left, right], [top, bottom]] = ["x", "y"].map((axis) => extent(some, (b) => b[axis]));
    const fits = [(width - 2 * MARGIN) / (right - left), (height - 2 * MARGIN) / (bottom - top)];
    return [Math.min(...fits, CLOSEST_FIT), (left + right) / 2, (top + bottom) / 2];
  }

  function settle() {
    [width, height] = [canvas.clientWidth, canvas.clientHeight];
    if (!width) return;
    const [k, x, y] = place ?? framing(bodies());
    const centred = zoomIdentity.translate(width / 2, height / 2).scale(k);
    surface.call(zooming.transform, centred.translate(-x, -y));
  }

  function remember(where) {
    place = where;
    clearTimeout(timer); // a browser limits how often the address may change
    timer = setTimeout(() => moved(place?.map((value) => +value.toFixed(2)).join("_")), 200);
  }

  function here() {
    const transform = zoomTransform(canvas);
    return [transform.k, ...transform.invert([width / 2, height / 2])];
  }

  const goTo = (where) => (remember(where), settle());
  const zoomBy = (factor) => (surface.call(zooming.scaleBy, factor), remember(here()));
  const isInView = ({ at: [x, y] }) => Math.min(x, y, width - x, height - y) >= MARGIN / 2;
  zooming.on("zoom.place", (event) => event.sourceEvent && remember(here()));

  function point(dot) {
    pointed = dot;
    draw();
  }

  /** The picture is one stop for Tab. The arrows go from there to the other entities. */
  function enter(dot) {
    for (const one of scene.dots) one.shape.tabIndex = one === dot ? 0 : -1;
    if (dot.at && !isInView(dot) && dot.shape.matches(":focus-visible"))
      goTo([here()[0], dot.x, dot.y]);
    point(dot);
  }

  function onkeydown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key } = event;
    const dot = scene.dots.find((one) => one.shape === event.target);
    if (key in ARROWS && event.shiftKey) {
      const [k, x, y] = here();
      goTo([k, x + (ARROWS[key][0] * PAN) / k, y + (ARROWS[key][1] * PAN) / k]);
    } else if (key in ARROWS && dot) nextTo(dot, ARROWS[key], scene.dots)?.shape.focus();
    else if (["Enter", " "].includes(key) && dot) choose(dot.item);
    else if (["+", "=", "-"].includes(key)) zoomBy(key === "-" ? 1 / STEP : STEP);
    else if (key === "0") goTo(null);
    else if (key === "Escape" && chosen) choose(null);
    else return;
    event.preventDefault();
  }

  function show(graph, at) {
    clearTimeout(timer);
    const given = at?.split("_").map(Number);
    place = given?.length === 3 && given.every(Number.isFinite) && given[0] > 0 ? given : null;
    const fresh = JSON.stringify([graph.nodes, graph.edges]);
    if (fresh !== drawn) {
      [drawn, chosen, pointed] = [fresh, null, null];
      scene = sceneOf(graph, innerWidth < innerHeight, choose);
      replace(canvas, layers(scene));
      for (const dot of scene.dots) {
        dot.shape.addEventListener("focus", () => enter(dot));
        dot.shape.addEventListener("pointerenter", (e) => e.pointerType === "mouse" && point(dot));
      }
      scene.dots[0].shape.tabIndex = 0;
    }
    queueMicrotask(settle); // once it is on the page, and so has a size
  }

  function mark(item) {
    [chosen, pointed] = [item && bodyOf(item), null];
    for (const body of bodies()) body.shape.classList.toggle("on", body === chosen);
    for (const dot of scene.dots) dot.shape.setAttribute("aria-pressed", dot === chosen);
    settle();
  }

  /** Moves to the chosen entity or link, unless all that it touches can be read already. */
  function reveal() {
    const near = [...around(chosen)];
    if (near.some((body) => body.label.hasAttribute("hidden"))) goTo(framing(near));
  }

  function focus(item) {
    const body = item && bodyOf(item);
    (body?.from ?? body ?? scene.dots[0]).shape.focus();
  }

  const tools = h(
    "div.zoom",
    plainButton("+", () => zoomBy(STEP), { "aria-label": "Zoom in" }),
    plainButton("−", () => zoomBy(1 / STEP), { "aria-label": "Zoom out" }),
    plainButton("Fit", () => goTo(null)),
  );
  const help = h(
    "figcaption.muted.small",
    "Drag to move. Zoom in for more names.",
    h("span.keys", " Keys: arrows, Enter, + and −, Shift with an arrow to move, 0 to fit."),
  );
  const element = h("figure.graph", h("div.card", canvas, tools), help);
  new ResizeObserver(() => scene && settle()).observe(element);
  return { element, show, mark, reveal, focus };
}

/** Returns the nearest dot in a direction. Going sideways counts double. */
function nextTo(start, [dx, dy], dots) {
  const ahead = (dot) => (dot.x - start.x) * dx + (dot.y - start.y) * dy;
  const aside = (dot) => Math.abs((dot.x - start.x) * dy - (dot.y - start.y) * dx);
  const candidates = dots.filter((dot) => ahead(dot) > 0);
  return least(candidates, (dot) => ahead(dot) + 2 * aside(dot));
}

function layers({ dots, links }) {
  const size = { markerWidth: 7, markerHeight: 7, markerUnits: "userSpaceOnUse" };
  const tip = { id: "arrow", viewBox: "0 0 8 8", refX: 7, refY: 4, orient: "auto", ...size };
  const shapes = (some) => some.map((body) => body.shape);
  const labels = [...links, ...dots].map((body) => body.label);
  return [
    svg("marker", tip, svg("path", { d: "M0 0L8 4L0 8z" })),
    svg("g", { "aria-hidden": "true" }, shapes(links)),
    shapes(dots),
    svg("g", { "aria-hidden": "true" }, labels),
  ];
}
