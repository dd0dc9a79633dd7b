// Labels keep their size at any zoom, as on a map. The most important ones are placed first, and
// one that would overlap another or leave the picture is hidden until zooming makes room.

const HEIGHT = 18;
const GAP = 2;
const LONGEST = 180;

const ruler = document.createElement("canvas").getContext("2d");
const letters = new Intl.Segmenter();

/** Returns the text, shortened to fit, and its width. `font` must agree with graph.css. */
export function fitted(whole, font) {
  ruler.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
  const kept = [...letters.segment(whole)].map((one) => one.segment).slice(0, 60);
  let text = whole;
  while (ruler.measureText(text).width > LONGEST) {
    kept.pop();
    text = `${kept.join("").trimEnd()}…`;
  }
  return { text, width: ruler.measureText(text).width };
}

const box = (x, y, width, height = HEIGHT) => ({ x, y, width, height });

const overlap = (a, b) =>
  Math.abs(a.x - b.x) < (a.width + b.width) / 2 + GAP &&
  Math.abs(a.y - b.y) < (a.height + b.height) / 2 + GAP / 2;

/** Returns the boxes that a label may take: around an entity's dot, or on a link. */
function spots({ at: [x, y], radius, width }, frame) {
  if (!radius) return [0, -0.5, 0.5].map((lines) => box(x, y + lines * HEIGHT, width));
  const [aside, above] = [radius + width / 2 + 5, radius + HEIGHT / 2 + 2];
  const inward = Math.min(Math.max(x, width / 2 + GAP), frame.width - width / 2 - GAP);
  return [
    box(inward, y - above, width),
    box(inward, y + above, width),
    box(x + aside, y, width),
    box(x - aside, y, width),
  ];
}

/** Returns a box for each body whose label fits. `frame.covered` is a box that is taken already. */
export function placeLabels(bodies, dots, frame) {
  const isInside = ({ x, y, width, height }) =>
    Math.min(x, frame.width - x) >= width / 2 && Math.min(y, frame.height - y) >= height / 2;
  const inView = (body) => isInside(box(...body.at, 0, 0));
  const circles = dots.filter(inView).map((dot) => box(...dot.at, 2 * dot.radius, 2 * dot.radius));
  const [placed, taken] = [new Map(), [frame.covered]];
  const isClearOf = (others) => (spot) => !others.some((other) => overlap(spot, other));
  for (const body of bodies.filter(inView)) {
    const free = spots(body, frame).filter(isInside).filter(isClearOf(taken));
    const spot = free.find(isClearOf(circles)) ?? (body.isUrgent && free[0]);
    if (!spot) continue;
    placed.set(body, spot);
    taken.push(spot);
  }
  return placed;
}
