// What each mind was given lately. One mind's list is open at a time.

import { addressOf, writeState } from "../../address.js";
import { act } from "../../api.js";
import { h } from "../../dom.js";
import { counted, moment } from "../../format.js";
import { live } from "../../live.js";
import { plainButton, section, tag, whileIncognito } from "../../parts/controls.js";

const PAGE = 10;
const KEPT = 100; // of each mind, by the memory service

export function recentReads({ mind, reads }) {
  let count = Math.min(Math.max(parseInt(reads) || 0, PAGE), KEPT);

  function show(name, many) {
    [mind, count] = [name, many];
    writeState({ reads: count > PAGE && count }, { mind });
    region.refresh();
  }

  async function load() {
    const asked = { mind, count };
    const latest = await act("memory", "recent_reads", { limit: 1 });
    const hasRead = latest.reads.some((read) => read.mind === asked.mind);
    const more = { mind: asked.mind, limit: Math.min(asked.count + 1, KEPT) };
    const opened = hasRead ? (await act("memory", "recent_reads", more)).reads : [];
    return { ...latest, opened, ...asked };
  }

  function fold(last, { opened, mind, count }) {
    const isOpen = last.mind === mind;
    const label = [
      h("b", last.mind),
      h("span.muted", `last read ${counted(last.total, "record")}, ${moment(last.at)}`),
    ];
    return h(
      "div.card.reads",
      plainButton(label, () => show(isOpen ? null : last.mind, PAGE), {
        class: "fold",
        "aria-expanded": String(isOpen),
        "data-key": `reads-${last.mind}`,
      }),
      isOpen && [h("ol.history", opened.slice(0, count).map(oneRead)), ending(opened, count)],
    );
  }

  function ending(opened, count) {
    const earlier = () => show(mind, Math.min(count + 2 * PAGE, KEPT));
    if (opened.length > count)
      return h(
        "p.row.muted.small",
        `These are the latest ${count} reads.`,
        plainButton("Show earlier", earlier, { "data-key": "earlier" }),
      );
    const all = "That is every read since the memory service started.";
    return h("p.muted.small", opened.length < KEPT ? all : `Only the latest ${KEPT} are kept.`);
  }

  function draw(found) {
    if (found.incognito) return whileIncognito();
    // By name, or a busy mind's row would move away under the pointer.
    const byName = found.reads.toSorted((a, b) => a.mind.localeCompare(b.mind));
    return section(
      "Recently read",
      byName.length
        ? byName.map((last) => fold(last, found))
        : h("p.muted", "No mind has been given a memory since the memory service started."),
    );
  }

  const region = live({ load, draw });
  return region;
}

function oneRead({ at, action, total, records }) {
  const item = ({ id, record, text }) => {
    const href = record === "fix" ? addressOf("fixes", { id }) : addressOf("memories", { ids: id });
    const link = h("a", { href, "data-key": `${at}-${id}` }, text);
    return h("li", { dir: "auto" }, record === "fix" && [tag("fix"), " "], link);
  };
  return h(
    "li",
    h(
      "p.facts",
      h("time", moment(at)),
      tag(action),
      total > records.length && `and ${total - records.length} that are gone or not listed`,
    ),
    h("ul.read", records.map(item)),
  );
}
