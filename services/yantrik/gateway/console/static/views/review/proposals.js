// Agents' proposals to change MACHINE.md, or to forget.

import { act } from "../../api.js";
import { h } from "../../dom.js";
import { moment } from "../../format.js";
import { button, empty } from "../../parts/controls.js";
import { facts, quote } from "../../parts/facts.js";
import { forgetMemories, forgetTopic } from "../../parts/forgetting.js";
import { withUndo } from "../../parts/undo.js";
import { card, declineButton, keyed, keyHint, pager } from "./cards.js";
import { undoNotes } from "./decided.js";

const PAGE = 20;
const NOT_KEPT =
  "Updated MACHINE.md. This cannot be undone: the earlier file was too long to keep, or held a secret or something that you ruled out.";

export const proposals = {
  title: "Proposals",
  async load({ offset, card: wanted }) {
    const [notes, found] = await Promise.all([
      act("memory", "notes_proposals"),
      act("memory", "forgetting_proposals", { offset, card: wanted, limit: PAGE, with_also: false }),
    ]);
    return { ...found, notes: found.offset ? [] : notes.proposals };
  },
  holds: (found, id) => [...found.notes, ...found.proposals].some((one) => one.id === id),
  draw(found, { ticks, turnTo, card: wanted }) {
    const ids = found.proposals.map(({ id }) => id);
    if (!ids.length && !found.notes.length) return empty("yes", "No proposals");
    return [
      h(
        "div.line",
        keyHint([["a", "accept"], ["d", "decline"], ["x", "select"], ["u", "undo"]]),
        ids.length > 1 && ticks.all("Select this page", ids),
      ),
      found.notes.map((proposal) => notesCard(proposal, wanted)),
      found.proposals.map((proposal) => forgettingCard(proposal, wanted, ticks)),
      pager(found, PAGE, turnTo),
      ticks.bar(ids, { Decline: declineMany }),
    ];
  },
};

async function declineMany(ids) {
  const decisions = [];
  for (const id of ids)
    decisions.push((await act("memory", "close_proposal", { id, accepted: false })).decision);
  return withUndo(`Declined ${ids.length}.`, decisions);
}

const title = (proposal, ...wish) =>
  h(
    "div",
    h("h3", proposal.writer === "person" ? "You asked to " : `${proposal.writer} would `, wish),
    h("p.facts", moment(proposal.recorded_at)),
  );

function notesCard(proposal, wanted) {
  async function accept() {
    const { decision } = await act("shell", "accept_notes", { id: proposal.id });
    return decision ? withUndo("Updated MACHINE.md.", [decision], undoNotes) : NOT_KEPT;
  }
  const line = (text) => h({ "+": "ins", "-": "del" }[text[0]] ?? "span", text);
  return card(
    [proposal.id],
    wanted,
    title(proposal, "change MACHINE.md"),
    h("pre.diff", proposal.diff.split("\n").slice(2).map(line)),
    proposal.outdated && h("p.notice.warn", "The file has changed since, so this can only be declined."),
    h(
      "div.row",
      button("Accept", accept, keyed("accept", proposal.id, "a", { class: "primary", disabled: proposal.outdated })),
      declineButton(proposal),
    ),
  );
}

/** The preview costs a search of the store, so it is made only when it is asked for. */
function forgettingCard(proposal, wanted, ticks) {
  const { id, memory, topic, outdated } = proposal;
  const preview = () => (memory ? forgetMemories([memory.id]) : forgetTopic(topic));
  return card(
    [id],
    wanted,
    h(
      "div.said",
      ticks.tick(id, memory?.text ?? topic),
      title(proposal, "forget ", memory ? "this memory" : ["the topic “", h("bdi", topic), "”"]),
    ),
    memory && h("blockquote", quote(memory.text, 600), facts(memory)),
    outdated && h("p.notice.warn", "The memory was corrected since, so this can only be declined."),
    h(
      "div.row",
      button("See what would go…", preview, keyed("accept", id, "a", { disabled: outdated, "aria-haspopup": "dialog" })),
      declineButton(proposal),
      h("span.muted.small", "Forgetting cannot be undone."),
    ),
  );
}
