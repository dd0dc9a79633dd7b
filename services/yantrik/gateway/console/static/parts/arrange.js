// Places a graph's nodes so that distances on the page match the number of edges between them.
// If A-B-C is a chain, C lands about twice as far from A as B does. Nothing is random.

const ROUNDS = 150;
const GOLDEN_ANGLE = 2.39996;
const LONGEST_EDGE = 190;

export function arrange(keys, pairs, width, height) {
  const steps = stepsBetween(keys, pairs);
  const nodes = keys.map((key, n) => ({
    x: Math.sqrt(n) * Math.cos(n * GOLDEN_ANGLE),
    y: Math.sqrt(n) * Math.sin(n * GOLDEN_ANGLE),
  }));
  for (let round = 0; round < ROUNDS; round++) {
    const heat = 20 * 0.002 ** (round / ROUNDS);
    nodes.forEach((a, i) => nodes.slice(0, i).forEach((b, j) => space(a, b, steps[i][j], heat)));
  }
  layFlat(nodes);
  stretch(nodes, "x", width, 90);
  stretch(nodes, "y", height, 40);
  return new Map(keys.map((key, n) => [key, nodes[n]]));
}

function stepsBetween(keys, pairs) {
  const steps = keys.map(() => keys.map(() => Infinity));
  for (const [a, b] of pairs.map((pair) => pair.map((key) => keys.indexOf(key)))) {
    steps[a][b] = steps[b][a] = 1;
  }
  for (const via of keys.keys()) {
    for (const row of steps) {
      row.forEach((known, to) => (row[to] = Math.min(known, row[via] + steps[via][to])));
    }
  }
  const apart = Math.max(...steps.flat().filter(Number.isFinite), Math.sqrt(keys.length));
  return steps.map((row) => row.map((count) => Math.min(count, apart)));
}

/** Moves two nodes towards their wanted distance; pairs with a short path move more. */
function space(a, b, wanted, heat) {
  const [x, y] = [a.x - b.x, a.y - b.y];
  const distance = Math.hypot(x, y) || 0.01;
  const share = (Math.min(heat / wanted ** 2, 1) * (distance - wanted)) / distance / 2;
  [a.x, a.y, b.x, b.y] = [a.x - x * share, a.y - y * share, b.x + x * share, b.y + y * share];
}

/** Turns the picture so that its long side lies across the page. */
function layFlat(nodes) {
  const mean = (of) => nodes.reduce((sum, node) => sum + of(node), 0) / nodes.length;
  const covary = (a, b) => mean((n) => n[a] * n[b]) - mean((n) => n[a]) * mean((n) => n[b]);
  const angle = Math.atan2(2 * covary("x", "y"), covary("x", "x") - covary("y", "y")) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  for (const n of nodes) [n.x, n.y] = [n.x * cos + n.y * sin, n.y * cos - n.x * sin];
}

function stretch(nodes, axis, room, margin) {
  const values = nodes.map((node) => node[axis]);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const scale = Math.min((room - 2 * margin) / (high - low), LONGEST_EDGE);
  for (const node of nodes) node[axis] = room / 2 + (node[axis] - (low + high) / 2) * scale;
}
