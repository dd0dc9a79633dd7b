// Labels keep their size at any zoom, as on a map. The most important ones are placed first, and
// one that would overlap another or leave the picture is hidden until zooming makes room.

const HEIGHT = 18;
const GAP = 6;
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
  Math.abs(a.y - b.y) < (a.height + b.height) / 2 + 1;

/** Returns the boxes that a name may take around its dot. Near an edge, it slides inwards. */
function aroundDot({ at: [x, y], radius, width }, frame) {
  const [aside, above] = [radius + width / 2 + GAP + 1, radius + HEIGHT / 2 + 2];
  const inward = (x) => Math.min(Math.max(x, width / 2 + GAP), frame.width - width / 2 - GAP);
  const stacked = (x) => [box(inward(x), y - above, width), box(inward(x), y + above, width)];
  const beside = [box(x + aside, y, width), box(x - aside, y, width)];
  return [...stacked(x), ...beside, ...stacked(x + width / 2 - 8), ...stacked(x - width / 2 + 8)];
}

/**
 * Returns a box for each dot or link whose label fits. The `urgent` ones go first, and may cover a
 * dot. `frame.covered` is a box that is taken already.
 */
export function placeLabels(urgent, all, frame) {
  const isInside = ({ x, y, width, height }) =>
    Math.min(x, frame.width - x) >= width / 2 && Math.min(y, frame.height - y) >= height / 2;
  const inView = new Set(all.filter((body) => body.at && isInside(box(...body.at, 0, 0))));
  const circles = [...inView].map((dot) => box(...dot.at, 2 * dot.radius, 2 * dot.radius));
  function spots(body) {
    if (!body.points) return inView.has(body) ? aroundDot(body, frame) : [];
    // A link's label tells nothing unless its ends are named.
    const isAnchored = urgent.has(body) || (placed.has(body.from) && placed.has(body.to));
    return isAnchored ? body.points.map((point) => box(...point, body.width)) : [];
  }

  const [placed, taken] = [new Map(), [frame.covered]];
  const isClearOf = (others) => (spot) => !others.some((other) => overlap(spot, other));
  for (const body of new Set([...urgent, ...all])) {
    const free = spots(body).filter(isInside).filter(isClearOf(taken));
    const spot = free.find(isClearOf(circles)) ?? (urgent.has(body) && free[0]);
    if (!spot) continue;
    placed.set(body, spot);
    taken.push(spot);
  }
  return placed;
}
