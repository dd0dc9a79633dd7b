// An item that has just appeared or moved may be under a pointer that was aiming at another.
// Its buttons take no click for a moment.

const MOMENT = 700;
let known = new Map();

export function noteMoves({ firstDraw }) {
  const [before, now] = [known, performance.now()];
  known = new Map();
  for (const item of document.querySelectorAll("main [data-item]")) {
    const top = Math.round(item.getBoundingClientRect().top + item.closest("main").scrollTop);
    const was = before.get(item.dataset.key) ?? (firstDraw ? { top, until: 0 } : null);
    const until = was && Math.abs(was.top - top) < 8 ? was.until : now + MOMENT;
    known.set(item.dataset.key, { top, until });
    item.classList.toggle("settling", until > now);
  }
  const waits = [...known.values()].map(({ until }) => until - now).filter((wait) => wait > 0);
  if (waits.length) setTimeout(() => noteMoves({ firstDraw: false }), Math.min(...waits) + 5);
}

// The person moved everything themselves.
addEventListener("resize", () => {
  known = new Map();
  noteMoves({ firstDraw: true });
});
