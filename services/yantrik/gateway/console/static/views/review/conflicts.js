// The conflicts, side by side, and grouped by who wrote the newer side.

import { addressOf } from "../../address.js";
import { act } from "../../api.js";
import { h } from "../../dom.js";
import { counted, day, moment, number, writer } from "../../format.js";
import { button, empty, plainButton } from "../../parts/controls.js";
import { askForText } from "../../parts/dialogs.js";
import { exists } from "../../parts/editing.js";
import { facts } from "../../parts/facts.js";
import { withUndo } from "../../parts/undo.js";
import { card, declineButton, keyed, keyHint, pager } from "./cards.js";
import { marked } from "./differences.js";

const PAGE = 20;
const LONG = 600;
const WISHES = { keep_a: "keep the older", keep_b: "keep the newer", keep_both: "keep both" };
const DONE = {
  keep_a: "Kept the older one. The other is in its history.",
  keep_b: "Kept the newer one. The other is in its history.",
  keep_both: "Kept both. They are no longer disputed.",
  rewrite: "Replaced both with the new text.",
};
const KEYS = [["o", "older"], ["n", "newer"], ["b", "both"], ["r", "rewrite"], ["x", "select"], ["u", "undo"]];

const idsOf = (conflict) => [conflict.id, ...conflict.proposals.map(({ id }) => id)];

export const conflicts = {
  title: "Conflicts",
  load: (place) => act("memory", "conflict_queue", { ...place, limit: PAGE }),
  holds: (found, id) => found.conflicts.flatMap(idsOf).includes(id),
  draw(found, tools) {
    const { ticks, turnTo } = tools;
    const many = found.ids.length < found.total ? "the latest" : "all";
    const selectAll = ticks.all(`Select ${many} ${number(found.ids.length)}`, found.ids);
    return [
      h("div.line", groups(found.groups, tools.writer), found.total > 1 && selectAll),
      found.total ? keyHint(KEYS) : empty("yes", "No conflicts here"),
      found.conflicts.map((conflict) => conflictCard(conflict, tools)),
      pager(found, PAGE, turnTo),
      ticks.bar(found.ids, {
        "Keep the older": settleMany("keep_a", "Kept the older"),
        "Keep the newer": settleMany("keep_b", "Kept the newer"),
        "Keep both": settleMany("keep_both", "Kept both"),
      }),
    ];
  },
};

function groups(all, chosen) {
  const link = (name, label) =>
    h(
      "a",
      {
        href: addressOf("review", { tab: "conflicts" }, { writer: name }),
        "aria-current": name === chosen && "true",
      },
      label,
    );
  if (all.length < 2 && !chosen) return h("span");
  return h(
    "nav.row.chips",
    { "aria-label": "Who wrote the newer side" },
    h("span.muted", "Newer side from"),
    link(undefined, "anyone"),
    all.map((group) => link(group.writer, `${writer(group.writer)} ${number(group.total)}`)),
  );
}

/** Goes from the oldest on, so that a fact which changed many times ends at its latest value. */
const settleMany = (resolution, done) => async (ids, report) => {
  const decisions = [];
  let fault = "";
  for (const [place, id] of ids.toReversed().entries()) {
    report(`Settling ${number(place + 1)} of ${number(ids.length)}`);
    try {
      decisions.push((await act("memory", "resolve_conflict", { id, resolution })).decision);
    } catch (error) {
      if (error.status === 404) continue; // one of its sides has just lost another conflict
      if (!decisions.length) throw error;
      fault = ` Then it stopped. ${error.message}`;
      break;
    }
  }
  const rest = ids.length - decisions.length;
  const note = fault || (rest ? ` That settled ${number(rest)} more.` : "");
  return withUndo(`${done} in ${counted(decisions.length, "conflict")}.${note}`, decisions);
};

/** Shows as much of the time as it takes to tell the two sides apart. */
function timeOf(memory, other) {
  const exact = (iso) => new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
  return ([day, moment].find((format) => format(memory.at) !== format(other.at)) ?? exact)(memory.at);
}

function conflictCard(conflict, { ticks, card: wanted }) {
  const { id, reason, memories, proposals } = conflict;
  async function settle(resolution, text) {
    const { decision } = await act("memory", "resolve_conflict", { id, resolution, text });
    return withUndo(DONE[resolution], [decision]);
  }
  const choice = (label, key, resolution) =>
    button(label, () => settle(resolution), keyed(resolution, id, key));
  const side = (age, memory, other, resolution) =>
    h(
      "div.side",
      h("h4", age),
      h("p.text", { dir: "auto", tabindex: memory.text.length > LONG && 0 }, marked(memory.text, other.text)),
      facts({ ...memory, flags: memory.flags.filter((flag) => flag !== "disputed") }, timeOf(memory, other)),
      choice(`Keep the ${age.toLowerCase()}`, age[0].toLowerCase(), resolution),
    );
  const rewrite = () =>
    askForText(
      "Replace both",
      "Both stay in the new memory's history.",
      memories.b.text,
      "Replace",
      (text) => settle("rewrite", text),
      async () => (await exists(conflict.a)) && exists(conflict.b),
    );
  const wish = (proposal) =>
    h(
      "p.notice.line",
      h(
        "span",
        h("b", proposal.writer),
        " proposes to ",
        WISHES[proposal.resolution] ?? ["rewrite as: ", h("bdi.text", proposal.text)],
      ),
      button("Accept", () => settle(proposal.resolution, proposal.text), keyed("accept", proposal.id, "a")),
      declineButton(proposal),
    );
  return card(
    idsOf(conflict),
    wanted,
    h("div.said", ticks.tick(id, memories.b.text), h("h3.sentence", titleOf(reason))),
    h(
      "div.sides",
      side("Older", memories.a, memories.b, "keep_a"),
      side("Newer", memories.b, memories.a, "keep_b"),
    ),
    proposals.map(wish),
    h("div.row", choice("Keep both", "b", "keep_both"), plainButton("Rewrite…", rewrite, keyed("rewrite", id, "r"))),
  );
}

/** The sides mark their own differences, so a reason that only quotes them is left out. */
const titleOf = (reason) => (reason.startsWith('"') ? "These differ in one detail" : reason);
