// Review: everything that waits for the person's decision.

import { act, deed } from "../api.js";
import { h } from "../dom.js";
import { number } from "../format.js";
import { live } from "../live.js";
import { approvalCard } from "../parts/approval.js";
import { button, empty, heading, plainButton, section, whileIncognito } from "../parts/controls.js";
import { askForText } from "../parts/dialogs.js";
import { carryOut, planFor, planView } from "../parts/forgetting.js";
import { facts, quote } from "../parts/memory.js";
import { stateOf } from "../pulse.js";

const CONFLICTS = 30;
const WISHES = { keep_a: "keep the older", keep_b: "keep the newer", keep_both: "keep both" };
const DONE = {
  keep_a: "Kept the older one. The other is in its history.",
  keep_b: "Kept the newer one. The other is in its history.",
  keep_both: "Kept both. They are no longer disputed.",
  rewrite: "Replaced both with the new text.",
};

export function review() {
  const approvals = live({
    follows: ["shell"],
    load: () => stateOf("shell").approvals ?? [],
    draw: (waiting) => waiting.length > 0 && section("Approvals", waiting.map(approvalCard)),
  });
  return [
    heading("Review", "Agents may propose. Only you decide."),
    approvals,
    live({ follows: ["memory", "shell"], load, draw }),
  ];
}

async function load() {
  const [found, notes, unwanted] = await Promise.all([
    act("memory", "conflicts", { limit: CONFLICTS }),
    act("memory", "notes_proposals"),
    act("memory", "forgetting_proposals"),
  ]);
  const previewed = async (proposal) => ({
    ...proposal,
    plan: await planFor(proposal.topic ? { topic: proposal.topic } : { id: proposal.memory.id }),
  });
  const forgetting = await Promise.all(unwanted.proposals.map(previewed));
  return {
    ...found,
    notes: notes.proposals,
    forgetting,
    approving: stateOf("shell").approvals?.length > 0,
  };
}

function draw({ conflicts, total, notes, forgetting, incognito, approving }) {
  if (incognito) return whileIncognito();
  const proposals = [...notes.map(notesCard), ...forgetting.map(forgettingCard)];
  if (!conflicts.length && !proposals.length) {
    return (
      !approving &&
      empty(
        "yes",
        "Nothing to review",
        h(
          "p",
          "Memories that contradict each other, agents' proposals and calls that need approval appear here.",
        ),
      )
    );
  }
  return [
    conflicts.length > 0 &&
      section(
        "Conflicts",
        conflicts.map(conflictCard),
        total > conflicts.length &&
          h(
            "p.muted",
            `${number(total - conflicts.length)} older ones come up as these are settled.`,
          ),
      ),
    proposals.length > 0 && section("Proposals", proposals),
  ];
}

const card = (id, ...content) =>
  h("article.card", { tabindex: -1, "data-item": true, "data-key": id }, content);

function conflictCard({ id, reason, memories, proposals }) {
  const settle = (resolution, text) =>
    deed("memory", "resolve_conflict", { id, resolution, text }, DONE[resolution]);
  const choice = (label, resolution, text, key = resolution) =>
    button(label, settle(resolution, text), { "data-key": `${key}-${id}` });
  const side = (age, memory, resolution) =>
    h(
      "div.side",
      h("h4", age),
      quote(memory.text),
      facts(memory),
      choice(`Keep the ${age.toLowerCase()}`, resolution),
    );
  const rewrite = () =>
    askForText(
      "Replace both",
      "Both stay in the new memory's history.",
      memories.b.text,
      "Replace",
      (text) => settle("rewrite", text)(),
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
      choice("Accept", proposal.resolution, proposal.text, proposal.id),
      declineButton(proposal),
    );
  return card(
    id,
    h("h3.sentence", reason),
    h("div.sides", side("Older", memories.a, "keep_a"), side("Newer", memories.b, "keep_b")),
    proposals.map(wish),
    h(
      "div.row",
      choice("Keep both", "keep_both"),
      plainButton("Rewrite…", rewrite, { "data-key": `rewrite-${id}` }),
    ),
  );
}

function declineButton({ id }) {
  return button("Decline", deed("memory", "close_proposal", { id, accepted: false }, "Declined."), {
    "data-key": `decline-${id}`,
  });
}

function notesCard(proposal) {
  const accept = deed("shell", "accept_notes", { id: proposal.id }, "Updated MACHINE.md.");
  const line = (text) => h({ "+": "ins", "-": "del" }[text[0]] ?? "span", text);
  return card(
    proposal.id,
    h("h3", `${proposal.writer} would change MACHINE.md`),
    h("pre.diff", proposal.diff.split("\n").slice(2).map(line)),
    proposal.outdated &&
      h("p.notice.warn", "The file has changed since, so this can only be declined."),
    h(
      "div.row",
      button("Accept", accept, {
        class: "primary",
        disabled: proposal.outdated,
        "data-key": `accept-${proposal.id}`,
      }),
      declineButton(proposal),
    ),
  );
}

function forgettingCard(proposal) {
  const { memory, topic, plan, outdated } = proposal;
  return card(
    proposal.id,
    h(
      "h3",
      `${proposal.writer} would forget `,
      memory ? "this memory" : ["the topic “", h("bdi", topic), "”"],
    ),
    planView(plan),
    outdated &&
      h("p.notice.warn", "The memory was corrected since, so this can only be declined."),
    h(
      "div.row",
      button("Forget for good", () => carryOut(plan), {
        class: "danger",
        disabled: outdated,
        "data-key": `accept-${proposal.id}`,
      }),
      declineButton(proposal),
    ),
  );
}
