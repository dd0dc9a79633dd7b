// Sources: the list of them, a search of their passages, and one source's files.

import { addressOf, writeState } from "../address.js";
import { act } from "../api.js";
import { h, replace } from "../dom.js";
import { counted, day } from "../format.js";
import { live } from "../live.js";
import { empty, heading, plainButton, searchBox, whileIncognito } from "../parts/controls.js";
import { loadPage, offsetIn, pager } from "../parts/paging.js";
import { addSource } from "./sources/adding.js";
import { sourceList } from "./sources/list.js";
import { fileName, marked, placeOf, speaker } from "./sources/passages.js";
import { reader } from "./sources/reader.js";

const PAGE = 20;

export function sources(state) {
  if (state.passage) return reader(state);
  const { source } = state;
  let query = state.q ?? "",
    offset = offsetIn(state.from);
  const body = h("div");

  function show(isStep) {
    writeState({ source, from: offset || null }, { q: query }, isStep);
    const asked = { source, query, offset };
    if (query.trim()) replace(body, hits(asked, turnTo));
    else replace(body, sourceList(source), source && documents(asked, turnTo));
  }

  function turnTo(place) {
    offset = place;
    show(true);
    search.scrollIntoView({ block: "end" });
  }

  const search = searchBox(source ? "Search this source" : "Search the sources", (text) => {
    if (!body.isConnected) return;
    const isStep = !query.trim() !== !text.trim();
    [query, offset] = [text, 0];
    show(isStep);
  });
  search.querySelector("input").value = query;
  show(false);
  return [
    source && h("a.up", { href: addressOf("sources") }, "All sources"),
    heading(
      "Sources",
      "Folders, documents and conversations, searched as they stand and never changed.",
      plainButton("Add a source", () => addSource(), { class: "primary" }),
    ),
    search,
    body,
  ];
}

function hits({ source, query, offset }, turnTo) {
  const row = (passage) =>
    item(addressOf("sources", { passage: passage.id, source }, { q: query }), passage, [
      h("p.text", { dir: "auto", class: passage.is_code && "code" }, marked(passage)),
      h("p.facts", placeOf(passage)),
    ]);

  function draw(found) {
    if (found.incognito) return whileIncognito();
    if (!found.passages.length && !offset) return empty("search", "There is nothing to search yet");
    const said = found.nearest ? "Nothing is about that. These are the nearest." : "Best first";
    return [
      h("p.muted.count", { role: "status" }, said),
      h("div.list", found.passages.map(row)),
      pager("matches", { offset, limit: PAGE, more: found.more && offset < 1000 }, turnTo),
    ];
  }
  const load = () => act("memory", "search_sources", { source, query, offset, limit: PAGE });
  return live({ follows: ["memory"], load, draw });
}

function documents({ source, offset }, turnTo) {
  const row = ({ first, passages, at }) =>
    item(addressOf("sources", { passage: first.id, source }), first, [
      h("p.opening", { dir: "auto" }, first.role && `${speaker(first)}: `, first.pieces),
      h("p.facts", h("span", counted(passages, "passage")), h("time", { datetime: at }, day(at))),
    ]);
  const some = (page) => act("memory", "list_documents", { source, ...page });
  return live({
    follows: ["memory"],
    load: () => loadPage(some, offset, PAGE),
    draw: (found) =>
      found.total > 0 && [h("div.list", found.documents.map(row)), pager("files", found, turnTo)],
  });
}

const item = (href, passage, content) =>
  h(
    "a.opens",
    { href, "data-item": true, "data-key": passage.id },
    h("h3", { title: passage.path }, h("bdi", fileName(passage))),
    content,
  );
