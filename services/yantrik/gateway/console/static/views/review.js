// Review: everything that waits for the person's decision, and what they have decided.

import { addressOf, writeState } from "../address.js";
import { h } from "../dom.js";
import { number } from "../format.js";
import { live } from "../live.js";
import { approvalCard } from "../parts/approval.js";
import { empty, heading, section, whileIncognito } from "../parts/controls.js";
import { stateOf } from "../pulse.js";
import { conflicts } from "./review/conflicts.js";
import { decided } from "./review/decided.js";
import { held } from "./review/held.js";
import { listenForKeys } from "./review/keys.js";
import { proposals } from "./review/proposals.js";
import { selection } from "./review/selection.js";

// Each has a `title`, `load(place)` for one page and its `offset`, and `draw(found, tools)`.
const TABS = { conflicts, proposals, held, decided };
const WITH_CARDS = ["conflicts", "proposals"];
const LOST = "That no longer waits for you. It was decided or replaced, or its memory is gone.";

function counts() {
  const state = stateOf("memory");
  return { conflicts: state.open_conflicts, proposals: state.proposals, held: state.held };
}

export function review(state) {
  const isChosen = Object.hasOwn(TABS, state.tab);
  let tab = isChosen ? state.tab : "conflicts";
  let offset = Math.min(Math.max(parseInt(state.from) || 0, 0), 1e9);
  let card = /^[0-9a-f]{16}$/.test(state.card) ? state.card : null;
  let [ticks, isLost, isLed] = [selection(), false, false];

  /** Opens the tab and the page that hold the card which the address names. */
  async function leadToCard() {
    for (const name of WITH_CARDS) {
      const found = await TABS[name].load({ offset: 0, card });
      if (TABS[name].holds(found, card)) return ([tab, offset] = [name, found.offset]);
    }
    [card, isLost] = [null, true];
  }

  async function load() {
    const waiting = counts();
    if (card && !isLed) await leadToCard();
    else if (!isChosen && !waiting[tab]) {
      const next = Object.keys(waiting).find((name) => waiting[name]) ?? tab;
      if (next !== tab) [tab, offset, ticks] = [next, 0, selection()];
    }
    const found = await TABS[tab].load({ offset, writer: state.writer });
    offset = found.offset;
    const { incognito } = stateOf("memory");
    return { tab, found, waiting, incognito, approving: stateOf("shell").approvals?.length > 0 };
  }

  function turnTo(start) {
    [offset, card] = [start, null];
    writeState({ tab, from: offset || null }, { writer: state.writer }, true);
    list.refresh();
    list.closest("main").scrollTop = 0;
  }

  function focusCard() {
    isLed = true;
    const target = list.querySelector(`[data-cards~="${card}"]`);
    target?.scrollIntoView({ block: "center" });
    target?.focus({ preventScroll: true });
  }

  function draw({ tab: shown, found, waiting, incognito, approving }) {
    if (incognito) return whileIncognito();
    if (card && !isLed) queueMicrotask(focusCard);
    const isIdle = shown !== "decided" && !found.total && !Object.values(waiting).some(Boolean);
    return [
      tabs(shown, waiting),
      isLost && h("p.notice.warn", LOST),
      isIdle
        ? !approving && nothing()
        : TABS[shown].draw(found, { ticks, turnTo, card, writer: state.writer }),
    ];
  }

  const approvals = live({
    follows: ["shell"],
    load: () => stateOf("shell").approvals ?? [],
    draw: (waiting) => waiting.length > 0 && section("Approvals", waiting.map(approvalCard)),
  });
  const list = live({ follows: ["memory", "shell"], load, draw, element: h("div.review-list") });
  listenForKeys(list);
  return [heading("Review", "Agents may propose. Only you decide."), approvals, list];
}

function tabs(current, waiting) {
  const link = ([name, { title }]) =>
    h(
      "a",
      {
        href: addressOf("review", { tab: name }),
        "aria-current": name === current && "page",
        "data-key": `tab-${name}`,
      },
      title,
      waiting[name] > 0 && [" ", h("b", number(waiting[name]))],
    );
  return h("nav.switcher", { "aria-label": "Lists" }, Object.entries(TABS).map(link));
}

const nothing = () =>
  empty(
    "yes",
    "Nothing to review",
    h(
      "p",
      "Memories that contradict each other or are held as private appear here, with agents' proposals and calls that need approval.",
    ),
  );
