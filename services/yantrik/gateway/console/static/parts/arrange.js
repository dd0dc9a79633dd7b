// Places a graph's nodes: all push each other away, and edges pull. The same graph, the same places.

const ROUNDS = 300;
const GOLDEN_ANGLE = 2.39996;

export function arrange(keys, pairs, width, height) {
  const places = new Map(keys.map((key, n) => [key, { x: Math.sqrt(n) * Math.cos(n * GOLDEN_ANGLE), y: Math.sqrt(n) * Math.sin(n * GOLDEN_ANGLE) }]));
  const nodes = [...places.values()];
  const links = pairs.filter(([a, b]) => a !== b).map((pair) => pair.map((key) => places.get(key)));
  for (let round = ROUNDS; round > 0; round--) {
    for (const node of nodes) [node.dx, node.dy] = [-0.25 * node.x, -0.5 * node.y];
    nodes.forEach((a, n) => nodes.slice(n + 1).forEach((b) => push(a, b, (distance) => 1 / distance)));
    for (const [a, b] of links) push(a, b, (distance) => -distance * distance);
    for (const node of nodes) {
      const step = Math.min(1, (0.4 * round) / ROUNDS / (Math.hypot(node.dx, node.dy) || 1));
      [node.x, node.y] = [node.x + node.dx * step, node.y + node.dy * step];
    }
  }
  stretch(nodes, "x", width, 90);
  stretch(nodes, "y", height, 40);
  return places;
}

function push(a, b, force) {
  const [x, y] = [a.x - b.x, a.y - b.y];
  const distance = Math.hypot(x, y) || 0.01, share = force(distance) / distance;
  [a.dx, a.dy, b.dx, b.dy] = [a.dx + x * share, a.dy + y * share, b.dx - x * share, b.dy - y * share];
}

function stretch(nodes, axis, room, margin) {
  const values = nodes.map((node) => node[axis]);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const scale = Math.min((room - 2 * margin) / (high - low), 220);
  for (const node of nodes) node[axis] = room / 2 + (node[axis] - (low + high) / 2) * scale;
}
