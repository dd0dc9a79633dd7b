// The list of conversations: searching, resuming and deleting them.

import { act } from "../api.js";
import { h } from "../dom.js";
import { counted, moment } from "../format.js";
import { live } from "../live.js";
import { empty, plainButton, searchBox, tag, whileIncognito } from "../parts/controls.js";
import { ask } from "../parts/dialogs.js";

const PAGE = 20;
const EXCERPT = 160;

export const list = (args) => act("memory", "list_conversations", args);
const titleOf = ({ title }) => title || "A conversation whose start was forgotten";

/** `pane` has `session()`, `resume(name)` and `deleted(name)`. */
export function pastConversations(pane, query = "") {
  let offset = 0;
  const load = () => list({ query: query.slice(0, 2000), limit: PAGE, offset });

  function remove(one) {
    let name = one.session;
    async function work() {
      // Ending it first empties the shell's RAM of it, and gives it a new name.
      name = (await act("shell", "clear", { session: name })).session ?? name;
      await act("memory", "delete_conversation", { session: name });
      pane.deleted(one.session);
      return "Deleted. A purge erases the bytes within a minute.";
    }
    const isThere = () =>
      load().then(
        ({ conversations }) => conversations.some((other) => other.title === one.title),
        () => true,
      );
    const content = [
      h("blockquote", h("p.text", { dir: "auto" }, titleOf(one)), facts(one)),
      h("p.muted", "This cannot be undone. The memories that were made in it stay."),
    ];
    ask("Delete this conversation?", content, "Delete for good", work, "danger", isThere);
  }

  function row(one) {
    const { session, match } = one;
    const label = [
      h("b", { dir: "auto" }, titleOf(one)),
      match && match !== one.title && h("span.small", { dir: "auto" }, excerpt(match, query)),
      facts(one, session === pane.session() && tag("open", "good")),
    ];
    return h(
      "li",
      plainButton(label, () => pane.resume(session), { class: "entry", "data-key": session }),
      plainButton("Delete", () => remove(one), {
        class: "quiet danger",
        "aria-label": `Delete: ${titleOf(one)}`,
        "data-key": `delete-${session}`,
      }),
    );
  }

  const turnTo = (place) => () => ((offset = place), found.refresh());

  function draw({ conversations, total, incognito }) {
    if (incognito) return whileIncognito();
    if (!total) return empty("chat", query ? "No conversation fits" : "No conversations yet");
    if (!conversations.length) return void turnTo(Math.max(offset - PAGE, 0))();
    const turn = (label, to, disabled) =>
      plainButton(label, turnTo(to), { disabled, "data-key": label });
    return [
      h("ul", conversations.map(row)),
      total > PAGE &&
        h(
          "div.pager",
          turn("Previous", offset - PAGE, offset === 0),
          h("span.muted.small", `${offset + 1} to ${offset + conversations.length} of ${total}`),
          turn("Next", offset + PAGE, offset + PAGE >= total),
        ),
    ];
  }

  const found = live({ follows: ["memory"], load, draw });
  const search = searchBox("Search conversations", (text) => ((query = text), turnTo(0)()), query);
  return h("div.past", search, found);
}

const facts = ({ at, exchanges }, mark) =>
  h("span.facts", h("time", moment(at)), h("span", counted(exchanges, "message")), mark);

/** Returns the part of a long text around the first of the query's words that it has. */
function excerpt(text, query) {
  const places = query
    .toLowerCase()
    .split(/\s+/)
    .map((word) => text.toLowerCase().indexOf(word));
  const start = Math.max((places.find((place) => place >= 0) ?? 0) - EXCERPT / 4, 0);
  const part = text.slice(start, start + EXCERPT).toWellFormed();
  return `${start ? "…" : ""}${part}${start + EXCERPT < text.length ? "…" : ""}`;
}
