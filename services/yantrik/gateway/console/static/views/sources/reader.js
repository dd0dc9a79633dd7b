// One passage among its neighbours: a document as running text, a conversation as turns.

import { addressOf, writeState } from "../../address.js";
import { act, events } from "../../api.js";
import { h } from "../../dom.js";
import { counted, moment } from "../../format.js";
import { live } from "../../live.js";
import { button, empty, plainButton, whileIncognito } from "../../parts/controls.js";
import { forgetMemories } from "../../parts/forgetting.js";
import { offsetIn } from "../../parts/paging.js";
import { COMPANION, classTag, fileName, headingOf, marked, placeOf, speaker } from "./passages.js";

const [STEP, MOST] = [30, 300];

export function reader({ passage: id, source, q: query = "", ...given }) {
  let start = given.start && offsetIn(given.start),
    count = Math.min(offsetIn(given.count) || STEP, MOST);

  async function widen(found, isBack) {
    const more = isBack ? Math.min(STEP, found.start) : STEP;
    const wanted = found.passages.length + more;
    count = Math.min(wanted, MOST);
    start = isBack ? found.start - more : found.start + wanted - count;
    writeState({ passage: id, source, start, count }, { q: query });
    // Keep the passage at the edge where it is, however much comes or goes above it.
    const edge = () => text.querySelector(`[data-key="${found.passages.at(isBack ? 0 : -1).id}"]`);
    const top = edge().getBoundingClientRect().top;
    await text.refresh();
    text.closest("main")?.scrollBy(0, (edge()?.getBoundingClientRect().top ?? top) - top);
  }

  function reveal() {
    if (text.ariaBusy && text.isConnected) return;
    events.removeEventListener("redrawn", reveal);
    const found = text.querySelector(".found");
    found?.scrollIntoView({ block: "center" });
    found?.focus({ preventScroll: true });
  }

  const label = query ? "All matches" : source ? "All of this source" : "All sources";
  const back = () => h("a.up", { href: addressOf("sources", { source }, { q: query }) }, label);
  const text = live({
    follows: ["memory"],
    load: () => act("memory", "read_around", { id, query, start, count }),
    draw: (found) => draw(found, id, back(), widen),
  });
  events.addEventListener("redrawn", reveal);
  return text;
}

function draw(found, id, back, widen) {
  const { passages, start, total } = found;
  if (found.incognito || !passages.length) {
    const gone = h("p", "Its text has changed or was forgotten, or its source was removed.");
    return [
      h("header.whereabouts", back, h("h1", "Sources")),
      found.incognito ? whileIncognito() : empty("sources", "That passage is gone", gone),
    ];
  }
  const [first] = passages,
    later = total - start - passages.length;
  const more = (label, left, isBack) =>
    left > 0 &&
    h(
      "p.pager",
      plainButton(label, () => widen(found, isBack), { "data-key": label }),
      h("span.muted", counted(left, "more passage")),
    );
  const whole = h("a", { href: addressOf("sources", { source: first.source }) }, "Its source");
  return [
    h("header.whereabouts", back, h("h1", h("bdi", fileName(first))), whole),
    !first.path.startsWith(COMPANION) && h("p.muted.small", h("bdi", first.path)),
    more("Earlier", start, true),
    first.role ? conversation(passages, id) : h("div.card.reading", prose(passages, id)),
    more("Later", later, false),
  ];
}

function prose(passages, id) {
  return passages.map((passage, place) => {
    const before = passages[place - 1] ?? { heading: null },
      title = headingOf(passage);
    return [
      passage.page && passage.page !== before.page && h("p.page-mark", `Page ${passage.page}`),
      title && title !== headingOf(before) && h("h2", { dir: "auto" }, title),
      paragraph(passage, id),
    ];
  });
}

function conversation(passages, id) {
  const turns = [...Map.groupBy(passages, (one) => `${one.turn} ${one.role}`).values()];
  const turn = (some) =>
    h(
      "li.reading",
      { class: some[0].role },
      h("p.facts", h("b", speaker(some[0])), h("time", moment(some[0].at))),
      some.map((passage) => paragraph(passage, id)),
    );
  return h("ol.turns", turns.map(turn));
}

function paragraph(passage, id) {
  const isFound = passage.id === id;
  const forget = () => forgetMemories([id]);
  return h(
    "div.passage",
    { class: isFound && "found", tabindex: -1, "data-item": true, "data-key": passage.id },
    h("p.text", { dir: "auto", class: passage.is_code && "code" }, marked(passage)),
    isFound
      ? h(
          "p.facts",
          passage.role ? classTag(passage) : placeOf({ ...passage, heading: null }),
          button("Forget", forget, { class: "quiet danger", "data-key": `forget-${id}` }),
        )
      : classTag(passage),
  );
}
