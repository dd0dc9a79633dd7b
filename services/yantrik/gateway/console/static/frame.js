// What surrounds the pages: the navigation, the switches, and the companion's pane.

import { currentPage, forgetWords, readState } from "./address.js";
import { act, leave } from "./api.js";
import { chatPane } from "./chat/pane.js";
import { h, replace } from "./dom.js";
import { onKey, showKeys } from "./keys.js";
import { showEachFailureOnce } from "./live.js";
import { button, plainButton } from "./parts/controls.js";
import { leaveDialogs } from "./parts/dialogs.js";
import { dueStrip } from "./parts/due.js";
import { icon } from "./parts/icons.js";
import { keepPlaces } from "./place.js";
import { onPulse, pulse, stateOf } from "./pulse.js";
import { switchTheme } from "./theme.js";
import { brain } from "./views/brain.js";
import { fixes } from "./views/fixes.js";
import { health } from "./views/health.js";
import { memories } from "./views/memories.js";
import { minds } from "./views/minds.js";
import { projects } from "./views/projects.js";
import { review } from "./views/review.js";
import { sources } from "./views/sources.js";

const PAGES = { memories, sources, projects, review, minds, fixes, brain, health };
const title = (name) => name[0].toUpperCase() + name.slice(1);

const shownPage = () => (Object.hasOwn(PAGES, currentPage()) ? currentPage() : "memories");

export const brand = () => h("p.brand", h("img", { src: "/console/icon.svg", alt: "" }), "Yantrik");

/** Counts the items that need attention on each page. */
function waiting() {
  const { open_conflicts: conflicts = 0, proposals = 0 } = stateOf("memory");
  return {
    review: conflicts + proposals + (stateOf("shell").approvals?.length ?? 0),
    minds: stateOf("grants").minds?.filter((mind) => mind.waiting.length).length,
    brain: stateOf("brain").open,
    health: Object.keys(pulse.services).filter((name) => !stateOf(name).health.ok).length,
  };
}

/** Clears the page at once, whether or not the services answer. */
function signOut() {
  const closing = act("grants", "close_console");
  forgetWords();
  leave("You have signed out.", { keepsDrafts: false });
  closing.catch(() => leave("Signed out here only. To end the session: yantrik console --close"));
}

/** Shows the frame. Its event listeners are removed when `signal` aborts. */
export function showFrame(signal) {
  const main = h("main", { tabindex: 0 }),
    page = h("div.page"),
    trouble = h("p.notice.bad.trouble", { role: "alert", hidden: true });
  const links = Object.fromEntries(
    Object.keys(PAGES).map((name) => [
      name,
      h(
        "a",
        { href: `#/${name}` },
        icon(name),
        h("span", title(name)),
        h("span.badge", { class: name }),
      ),
    ]),
  );
  const labelled = (sign, label) => [icon(sign), h("span.label", label)];
  const chat = chatPane(toggleChat);
  const talk = plainButton([icon("chat"), "Companion"], toggleChat, { "aria-expanded": "false" });
  const [due, arrive] = [dueStrip(), keepPlaces(main, chat, signal)];
  const pages = Object.keys(PAGES);
  const help = () => showKeys(pages.map(title));
  const incognito = button(labelled("incognito", "Incognito"), () =>
    act("memory", "incognito", { on: !stateOf("memory").incognito }),
  );

  function toggleChat() {
    chat.hidden = !chat.hidden;
    talk.ariaExpanded = String(!chat.hidden);
    if (chat.hidden) talk.focus();
    else chat.opened();
  }

  function route(event) {
    arrive(event?.oldURL, (place) => {
      const name = shownPage();
      for (const [key, link] of Object.entries(links))
        link.ariaCurrent = key === name ? "page" : null;
      due.hidden = name === "brain";
      leaveDialogs();
      replace(page, PAGES[name](readState()));
      // Beside the page, the pane stays as it is. Over the page, it belongs to the place.
      const follows = !event || chat.coversPage();
      if (follows && chat.hidden === Boolean(place?.paneOpen)) toggleChat();
      if (chat.hidden || !chat.coversPage()) main.focus();
      update();
    });
  }

  function update() {
    for (const [name, count] of Object.entries(waiting()))
      links[name].lastChild.textContent = count || "";
    incognito.ariaPressed = String(Boolean(stateOf("memory").incognito));
    const memory = stateOf("memory").health;
    const cause = pulse.trouble ?? (memory?.ok === false && memory.summary);
    [trouble.textContent, trouble.hidden] = [`What is shown may be out of date. ${cause}`, !cause];
    showEachFailureOnce();
    const { open } = stateOf("brain");
    document.title = `${open ? `(${open}) ` : ""}${title(shownPage())} · Yantrik`;
  }

  main.append(trouble, page);
  replace(
    document.body,
    h(
      "div.frame",
      h(
        "header.side-bar",
        brand(),
        h("nav", { "aria-label": "Pages" }, Object.values(links)),
        h(
          "div.switches",
          talk,
          incognito,
          plainButton(labelled("theme", "Light or dark"), switchTheme),
          plainButton(labelled("keys", "Keys"), help, { class: "for-keyboards" }),
          button(labelled("leave", "Sign out"), signOut),
        ),
      ),
      h("div.middle", main, due),
      chat,
    ),
  );
  signal.addEventListener("abort", onPulse(update));
  addEventListener("hashchange", route, { signal });
  addEventListener("keydown", (event) => onKey(event, { pages, toggleChat, help }), { signal });
  route();
}
