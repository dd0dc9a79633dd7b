// Turns a link into a session, and shows either the console or the sign-in screen.

import { enter, events, hasSession } from "./api.js";
import { h, replace } from "./dom.js";
import { draftBox, unsaved } from "./drafts.js";
import { brand, showFrame } from "./frame.js";
import { toasts } from "./parts/controls.js";
import { dialog } from "./parts/dialogs.js";
import { beat } from "./pulse.js";

const LINK = /^#link=(\w+)/;
let shown = new AbortController();
let drafts = []; // what was being typed when the session ended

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
      drafts.length > 0 && h("details", h("summary", "What you had typed"), draftBox(drafts)),
    ),
  );
}

/** `place` is the address to return to, if a new link was pasted into an open tab. */
async function start(place = "") {
  const link = location.hash.match(LINK)?.[1];
  if (link) {
    history.replaceState(null, "", `/${place}`);
    const refusal = await enter(link).catch((error) => error.message);
    if (!hasSession()) return showSignIn(refusal);
  }
  if (!hasSession()) return showSignIn();
  if (!document.querySelector("main"))
    replace(document.body, h("main.door", brand(), h("div", { "aria-busy": "true" })));
  await beat();
  if (!hasSession()) return;
  shown.abort();
  shown = new AbortController();
  drafts.push(...unsaved());
  showFrame(shown.signal);
  if (drafts.length) dialog("What you had typed", draftBox(drafts.splice(0)));
}

events.addEventListener("left", ({ detail: { reason, keepsDrafts } }) => {
  drafts = keepsDrafts ? [...drafts, ...unsaved()] : [];
  showSignIn(reason);
});
addEventListener("hashchange", ({ oldURL, newURL }) => {
  if (LINK.test(new URL(newURL).hash)) start(new URL(oldURL).hash);
});
start();
