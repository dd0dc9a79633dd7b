// The list of memories: by day with pages, a search's hits, or what is said when there are none.

import { act } from "../../api.js";
import { h } from "../../dom.js";
import { clock, counted, dayHeading, number } from "../../format.js";
import { button, empty, plainButton, whileIncognito } from "../../parts/controls.js";
import { memoryCard } from "../../parts/memory.js";

export const PAGE = 50;
export const MOST = 1000; // that a search shows, or a selection holds

export function results(found, { turnTo, tickFor, selectAll }) {
  const { query, page, ids, chosen } = found.asked;
  if (found.incognito) return whileIncognito();
  if (!found.memories.length) return nothing(found.asked);
  const card = (memory, when) => memoryCard(memory, when, tickFor(memory));
  const count = (text) =>
    h(
      "div.count.line",
      h("p.muted", { role: "status" }, text),
      found.total > 1 &&
        button(found.total > MOST ? `Select the first ${number(MOST)}` : "Select all", selectAll, {
          class: "quiet",
          "data-key": "select-all",
        }),
    );
  if (query)
    return [
      count(matches(found)),
      h("div.list", found.memories.map((memory) => card(memory))),
      found.more && moreHits(page, turnTo),
    ];
  const isNarrowed = ids || Object.keys(chosen).length > 0;
  return [
    isNarrowed && count(counted(found.total, "memory", "memories")),
    ids ? h("div.list", found.memories.map((memory) => card(memory))) : byDay(found.memories, card),
    (!isNarrowed || found.total > PAGE) && pager(page, found.total, turnTo),
  ];
}

function matches({ total, more, completed }) {
  if (!total) return "Nothing is about that. These are the nearest.";
  const count = more ? `The best ${number(total)} matches` : counted(total, "match", "matches");
  return completed.length ? `${count} for ${completed.join(", ")}` : count;
}

const moreHits = (page, turnTo) =>
  h(
    "div.pager",
    page * PAGE < MOST
      ? plainButton("Show more", () => turnTo(2 * page), { "data-key": "more" })
      : h("p.muted", "There are more. Add a word or a filter to reach them."),
  );

const byDay = (memories, card) =>
  [...Map.groupBy(memories, (memory) => dayHeading(memory.at))].map(([title, some]) =>
    h("section.day", h("h2", title), h("div.list", some.map((one) => card(one, clock(one.at))))),
  );

export function pager(page, total, turnTo) {
  const [first, last] = [(page - 1) * PAGE + 1, Math.min(page * PAGE, total)];
  return h(
    "nav.pager",
    { "aria-label": "Pages of the list" },
    plainButton("Newer", () => turnTo(page - 1), { disabled: page === 1, "data-key": "newer" }),
    h("span.muted", `${number(first)} to ${number(last)} of ${number(total)}`),
    plainButton("Older", () => turnTo(page + 1), { disabled: last >= total, "data-key": "older" }),
  );
}

function nothing({ ids, viewAs, chosen }) {
  if (ids) return empty("search", "These memories are no longer there");
  if (Object.keys(chosen).length)
    return empty("search", "Nothing fits these filters", h("p", "Clear one, and more will show."));
  if (viewAs)
    return empty(
      "minds",
      `${viewAs} sees no memories`,
      h("p", h("a", { href: "#/minds" }, "Its grants"), " say what it may recall."),
    );
  const load = async () =>
    `Loaded ${counted((await act("memory", "load_samples")).memories, "sample memory", "sample memories")}.`;
  return empty(
    "memories",
    "Nothing is remembered yet",
    h("p", "Add a memory, tell the companion something, or look around with made-up ones."),
    button("Load sample data", load),
  );
}
