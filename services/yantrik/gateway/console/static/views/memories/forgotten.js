// The tombstones that keep forgotten things out, and forgetting a topic.

import { writeState } from "../../address.js";
import { act, deed } from "../../api.js";
import { h } from "../../dom.js";
import { counted, moment, writer } from "../../format.js";
import { live } from "../../live.js";
import { empty, plainButton, searchBox } from "../../parts/controls.js";
import { ask } from "../../parts/dialogs.js";
import { field } from "../../parts/editing.js";
import { forgetTopic } from "../../parts/forgetting.js";
import { PAGE, pager } from "./results.js";

const SUBJECTS = { memory: "A memory", topic: "A topic", triples: "Triples", fix: "A fix" };

export function askForTopic(words = "") {
  const input = h("input", { value: words.trim(), required: true, maxlength: 500, dir: "auto" });
  const about = "You will see all that is about it, and can spare any of it, before anything goes.";
  const content = [h("p.muted", about), field("Topic, such as: the old lease", input)];
  ask("Forget a topic", content, "Preview", () => forgetTopic(input.value));
}

function lift({ id }) {
  const about =
    "Agents, imports and restores may then bring that back. Lifting restores nothing by itself, and cannot be undone.";
  ask("Lift this tombstone?", h("p", about), "Lift", deed("memory", "lift_tombstone", { id }, "Lifted."));
}

function row(tombstone) {
  const { id, subject, who, at, records, only_from: only } = tombstone;
  const notes = [
    `by ${writer(who)}`,
    `removed ${counted(records, "record")}`,
    only && `kept out only for ${only}`,
    `id ${id.slice(0, 8)}`,
  ];
  return h(
    "article.line",
    { tabindex: -1, "data-item": true, "data-key": id },
    h(
      "div",
      h("p", `${SUBJECTS[subject] ?? subject}, forgotten on ${moment(at)}`),
      h("p.facts", notes.filter(Boolean).map((note) => h("bdi", note))),
    ),
    plainButton("Lift", () => lift(tombstone), { "data-key": `lift-${id}` }),
  );
}

export function forgotten(state) {
  let text = ""; // never kept for a reload, as it is likely to be what was forgotten
  let page = Math.max(parseInt(state.page) || 1, 1);

  function turnTo(wanted, isStep = true) {
    if (!list.isConnected) return;
    page = wanted;
    writeState({ forgotten: 1, page: page > 1 && page }, { as: state.as }, isStep);
    list.refresh();
  }

  async function load() {
    const asked = text.trim() || undefined;
    const { tombstones } = await act("memory", "list_forgotten", { text: asked });
    const last = Math.max(Math.ceil(tombstones.length / PAGE), 1);
    return { tombstones, isSearch: Boolean(asked), shown: Math.min(page, last) };
  }

  function draw({ tombstones, isSearch, shown }) {
    if (!tombstones.length)
      return empty("search", isSearch ? "No tombstone stops that" : "Nothing is forgotten");
    return [
      h("div.list", tombstones.slice((shown - 1) * PAGE, shown * PAGE).map(row)),
      tombstones.length > PAGE && pager(shown, tombstones.length, turnTo),
    ];
  }

  const search = searchBox("Type a fact to see what stops it", (typed) => {
    text = typed;
    turnTo(1, false);
  });
  const list = live({ follows: ["memory"], load, draw });
  return [
    h("div.finder", search, plainButton("Forget a topic", () => askForTopic())),
    h(
      "p.muted.small",
      "A tombstone keeps agents and imports from bringing back what was forgotten. It holds no text, so it cannot say what that was.",
    ),
    list,
  ];
}
