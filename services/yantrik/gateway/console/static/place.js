// Keeps the scroll position and the open pane for each address, so reload and Back restore them.

const KEY = "yantrik-places";
const MOST_KEPT = 100;
const PATIENCE = 15e3;
const places = new Map(JSON.parse(sessionStorage.getItem(KEY) ?? "[]"));

/** Returns `arrive`, which the router calls with a function that draws the new page. */
export function keepPlaces(main, pane, signal) {
  let restoring = null;

  function note(address = location.hash) {
    const top = restoring ? restoring.top : main.scrollTop;
    places.delete(address);
    places.set(address, { top, paneOpen: !pane.hidden });
  }

  function settle() {
    restoring?.observer.disconnect();
    clearTimeout(restoring?.timer);
    restoring = null;
  }

  /** A page fills as its answers come, so this goes on until the person takes over. */
  function restore(top) {
    const observer = new ResizeObserver(() => (main.scrollTop = top));
    restoring = { top, observer, timer: setTimeout(settle, PATIENCE) };
    observer.observe(main.lastChild);
  }

  function save() {
    note();
    sessionStorage.setItem(KEY, JSON.stringify([...places].slice(-MOST_KEPT)));
  }

  main.addEventListener("scroll", () => note());
  addEventListener("pagehide", save, { signal });
  for (const input of ["wheel", "pointerdown", "keydown"])
    addEventListener(input, settle, { signal, passive: true, capture: true });

  return function arrive(from, draw) {
    if (from) note(new URL(from).hash);
    settle();
    const place = history.state?.visited ? places.get(location.hash) : null;
    history.replaceState({ visited: true }, "");
    main.scrollTop = 0;
    draw(place);
    if (place?.top) restore(place.top);
  };
}
