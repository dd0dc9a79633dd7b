// Places entities and the labels of links with D3's forces. Nothing is random.
// A link's label is a body of its own, tied to both ends, and the link is drawn through it. So two
// links between the same entities bend apart, and a link from an entity to itself becomes a loop.

import "../../vendor/d3/d3.min.js";

const { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } = globalThis.d3;

// D3 keeps circles apart, but labels are wide and low. So the result is flattened.
const FLATTENING = 0.62;
const TICKS = 150;

/** Sets `x` and `y` on each dot and link. Both have a label's `width`; a link has `from` and `to`. */
export function layOut(dots, links, isUpright) {
  const ties = links.map((link) => ({ source: link.from, target: link.to }));
  const [across, down] = isUpright ? [0.16, 0.03] : [0.06, 0.07];
  const settle = (bodies, springs, repulsion) =>
    forceSimulation(bodies)
      .stop()
      .alphaDecay(1 - 0.001 ** (1 / TICKS))
      .force("springs", springs)
      .force("repulsion", forceManyBody().strength(repulsion))
      .force("x", forceX().strength(across))
      .force("y", forceY().strength(down));

  // The entities alone untangle better. The labels then start halfway along their links.
  const between = ties.filter((tie) => tie.source !== tie.target);
  settle(dots, forceLink(between).distance(130), -700).tick(TICKS);
  links.forEach((link, n) => {
    link.x = (link.from.x + link.to.x) / 2 + Math.cos(n);
    link.y = (link.from.y + link.to.y) / 2 + Math.sin(n);
  });

  const room = (body) => Math.max(body.width / 2 + 6, body.from ? 22 : 36);
  const halves = links.flatMap((link) =>
    [link.from, link.to].map((end) => ({ source: end, target: link })),
  );
  const springs = forceLink(halves)
    .distance((half) => room(half.source) + room(half.target) + 16)
    .strength(0.6);
  settle([...dots, ...links], springs, (body) => (body.from ? 0 : -700))
    .force("room", forceCollide(room))
    .alpha(0.4)
    .tick(TICKS);
  for (const body of [...dots, ...links]) body.y *= FLATTENING;
}
