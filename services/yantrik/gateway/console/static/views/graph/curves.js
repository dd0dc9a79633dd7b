// The line of a link. Links between the same two entities bend apart, and one from an entity to
// itself is a loop.

const BEND = 26; // pixels between the middles of neighbouring links
const LOOP = 44;
const SHORTEST_LABELLED = 56;

/** Gives each link a `lane` among those that share its ends: 0 alone, -0.5 and 0.5 for a pair. */
export function assignLanes(links) {
  const ends = ({ item }) => [item.from, item.to].sort().join("\n");
  for (const some of Map.groupBy(links, ends).values())
    some.forEach((link, n) => {
      const side = link.from === some[0].from ? 1 : -1;
      link.lane = link.from === link.to ? n : side * (n - (some.length - 1) / 2);
    });
}

const step = ([x, y], angle, length) => [x + length * Math.cos(angle), y + length * Math.sin(angle)];
const between = (a, b, share) => a.map((value, axis) => value + (b[axis] - value) * share);
const angleOf = (a, b) => Math.atan2(b[1] - a[1], b[0] - a[0]);

/** Returns the link's SVG `path`, and the `points` where its label may go, the best first. */
export function curve(link) {
  if (link.from === link.to) return loop(link);
  const [a, b] = [link.from.at, link.to.at];
  const length = Math.hypot(b[0] - a[0], b[1] - a[1]);
  const bend = 2 * link.lane * Math.min(BEND, length / 3);
  const control = step(between(a, b, 0.5), angleOf(a, b) + Math.PI / 2, bend);
  const along = (share) => between(between(a, control, share), between(control, b, share), share);
  return {
    path: `M${a}Q${control} ${step(b, angleOf(b, control), link.to.radius + 2)}`,
    points: length < SHORTEST_LABELLED ? [] : [0.5, 0.38, 0.62, 0.26, 0.74].map(along),
  };
}

/** Returns the direction from a dot that is farthest from its links, and from its name above it. */
function freeAngle(dot) {
  const others = dot.links.flatMap((link) => [link.from, link.to]).filter((end) => end !== dot);
  const used = [-Math.PI / 2, ...others.map((other) => angleOf(dot.at, other.at))];
  used.sort((a, b) => a - b);
  const gaps = used.map((angle, n) => (used[n + 1] ?? used[0] + 2 * Math.PI) - angle);
  const widest = gaps.indexOf(Math.max(...gaps));
  return used[widest] + gaps[widest] / 2;
}

function loop({ from: dot, lane, width }) {
  const [angle, reach] = [freeAngle(dot), dot.radius + LOOP + lane * BEND];
  const [out, back] = [-0.6, 0.6].map((turn) => step(dot.at, angle + turn, reach));
  const [x, y] = step(dot.at, angle, reach * 0.62);
  const beyond = [x + (Math.cos(angle) * (width + 8)) / 2, y + Math.sin(angle) * 10];
  return {
    path: `M${dot.at}C${out} ${back} ${step(dot.at, angle + 0.6, dot.radius + 2)}`,
    points: [beyond, [x, y + 20], [x, y - 20]],
  };
}
