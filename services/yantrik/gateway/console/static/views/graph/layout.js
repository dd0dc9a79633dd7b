// Places the entities with D3's forces. The same graph always comes out the same.

import "../../vendor/d3/d3.min.js";

const { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } = globalThis.d3;

const TICKS = 300;
// D3 keeps circles apart, but names are wide and low. So the result is flattened.
const FLATTENING = 0.62;

/** Sets `x` and `y` on each dot. Dots and links have their label's `width`. */
export function layOut(dots, links, isUpright) {
  const springs = links
    .filter((link) => link.from !== link.to)
    .map((link) => ({ source: link.from, target: link.to, length: link.width + 90 }));
  const [across, down] = isUpright ? [0.15, 0.07] : [0.08, 0.1];
  const simulation = forceSimulation(dots)
    .stop()
    .force(
      "links",
      forceLink(springs).distance((spring) => spring.length),
    )
    .force("repulsion", forceManyBody().strength(-900))
    .force("x", forceX().strength(across))
    .force("y", forceY().strength(down));
  // Dots untangle better while they can still pass through each other.
  const room = forceCollide((dot) => Math.max(dot.width / 2 + 10, 52));
  simulation
    .tick(TICKS / 3)
    .force("room", room)
    .tick((TICKS * 2) / 3);
  for (const dot of dots) dot.y *= FLATTENING;
}
