// What surrounds the pages: the navigation, the switches, and the companion's pane.

import { currentPage, forgetWords, readState } from "./address.js";
import { act, leave } from "./api.js";
import { chatPane } from "./chat/pane.js";
import { h, replace } from "./dom.js";
import { onKey, showKeys } from "./keys.js";
import { button, plainButton, toasts } from "./parts/controls.js";
import { icon } from "./parts/icons.js";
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
  leave("You have signed out.");
  closing.catch(() => leave("Signed out here only. To end the session: yantrik console --close"));
}

/** Shows the frame. Its event listeners are removed when `signal` aborts. */
export function showFrame(signal) {
  const main = h("main", { tabindex: -1 }),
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
  const talk = plainButton(labelled("chat", "Companion"), toggleChat, { "aria-expanded": "false" });
  const incognito = button(labelled("incognito", "Incognito"), () =>
    act("memory", "incognito", { on: !stateOf("memory").incognito }),
  );

  function toggleChat() {
    chat.hidden = !chat.hidden;
    talk.ariaExpanded = String(!chat.hidden);
    if (chat.hidden) talk.focus();
    else chat.opened();
  }

  function route() {
    const wanted = currentPage();
    const name = Object.hasOwn(PAGES, wanted) ? wanted : "memories";
    for (const [key, link] of Object.entries(links))
      link.ariaCurrent = key === name ? "page" : null;
    links[name].scrollIntoView({ block: "nearest", inline: "nearest" });
    document.title = `${title(name)} · Yantrik`;
    // On a narrow screen the pane covers the page.
    if (!chat.hidden && getComputedStyle(chat).position === "fixed") toggleChat();
    replace(page, PAGES[name](readState()));
    main.scrollTop = 0;
    main.focus();
  }

  function update() {
    for (const [name, count] of Object.entries(waiting()))
      links[name].lastChild.textContent = count || "";
    incognito.ariaPressed = String(Boolean(stateOf("memory").incognito));
    const memory = stateOf("memory").health;
    const cause = pulse.trouble ?? (memory?.ok === false && memory.summary);
    [trouble.textContent, trouble.hidden] = [`What is shown may be out of date. ${cause}`, !cause];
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
          plainButton(labelled("keys", "Keys"), showKeys, { class: "for-keyboards" }),
          button(labelled("leave", "Sign out"), signOut),
        ),
      ),
      main,
      chat,
    ),
    toasts,
  );
  signal.addEventListener("abort", onPulse(update));
  addEventListener("hashchange", route, { signal });
  addEventListener("keydown", (event) => onKey(event, Object.keys(PAGES), toggleChat), { signal });
  update();
  route();
}
