// The page's state lives in its address, so that reload and Back keep the place.
// Words that the person typed would reach the browser's history that way. They stay in this tab's
// storage instead, and the address holds a random key for them.

const PREFIX = "yantrik-words-";
const MOST_KEPT = 200;

function parts() {
  const [page, query] = location.hash.replace(/^#\/?/, "").split("?");
  return [page, new URLSearchParams(query)];
}

export const currentPage = () => parts()[0];

/** Returns the state as an object of strings. */
export function readState() {
  const { w: key, ...open } = Object.fromEntries(parts()[1]);
  return { ...open, ...JSON.parse(sessionStorage.getItem(PREFIX + key) ?? "{}") };
}

const given = (values) =>
  Object.entries(values).filter(([, value]) => value != null && value !== "" && value !== false);

const storedKeys = () => Object.keys(sessionStorage).filter((key) => key.startsWith(PREFIX));

function keyFor(words) {
  const [text, keys] = [JSON.stringify(words), storedKeys().sort()];
  const known = keys.find((key) => sessionStorage.getItem(key) === text);
  if (known) return known.slice(PREFIX.length);
  for (const old of keys.slice(0, -MOST_KEPT)) sessionStorage.removeItem(old);
  const key = Date.now().toString(36) + crypto.getRandomValues(new Uint16Array(1))[0].toString(36);
  sessionStorage.setItem(PREFIX + key, text);
  return key;
}

/** `open` may hold only ids, numbers, dates and fixed words. Names and searches go in `words`. */
export function addressOf(page, open = {}, words = {}) {
  const params = new URLSearchParams(given(open));
  if (given(words).length) params.set("w", keyFor(Object.fromEntries(given(words))));
  return `#/${page}${params.size ? `?${params}` : ""}`;
}

/** Records the view's state without drawing it anew. With `isStep`, Back returns to the last one. */
export function writeState(open, words, isStep = false) {
  const address = addressOf(currentPage() || "memories", open, words);
  if (address === location.hash) return;
  history[isStep ? "pushState" : "replaceState"]({ visited: true }, "", address);
}

export function forgetWords() {
  for (const key of storedKeys()) sessionStorage.removeItem(key);
}
