// Turns a link into a session, and shows either the console or the sign-in screen.

import { enter, events, hasSession } from "./api.js";
import { h, replace } from "./dom.js";
import { brand, showFrame } from "./frame.js";
import { toasts } from "./parts/controls.js";
import { beat } from "./pulse.js";

const LINK = /^#link=(\w+)/;
let shown = new AbortController();

/** Shows the sign-in screen, and takes every memory off the page. */
function showSignIn(reason) {
  shown.abort();
  document.title = "Yantrik";
  replace(toasts);
  replace(
    document.body,
    h(
      "main.door",
      brand(),
      h("h1", "Only you get in here"),
      h(
        "p.muted",
        reason?.split(" For a new link")[0] ?? "The console opens with a link that works once.",
      ),
      h("p", "For a link, run this in a terminal:"),
      h("pre", "yantrik console"),
    ),
  );
}

async function start() {
  const link = location.hash.match(LINK)?.[1];
  if (link) {
    history.replaceState(null, "", "/");
    const refusal = await enter(link).catch((error) => error.message);
    if (!hasSession()) return showSignIn(refusal);
  }
  if (!hasSession()) return showSignIn();
  await beat();
  if (!hasSession()) return;
  shown.abort();
  shown = new AbortController();
  showFrame(shown.signal);
}

events.addEventListener("left", (event) => showSignIn(event.detail));
addEventListener("hashchange", () => LINK.test(location.hash) && start());
start();
