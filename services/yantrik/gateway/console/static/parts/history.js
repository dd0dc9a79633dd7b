// A memory in full: its revisions, its triples, and its proof.

import { act } from "../api.js";
import { h } from "../dom.js";
import { counted, day, moment } from "../format.js";
import { live } from "../live.js";
import { button, plainButton } from "./controls.js";
import { ask, dialog } from "./dialogs.js";
import { exists, field } from "./editing.js";
import { facts, quote } from "./facts.js";

function revision(memory) {
  const until = memory.valid_until
    ? `${day(memory.at)} to ${day(memory.valid_until)}`
    : `since ${day(memory.at)}`;
  const notes = [
    `id ${memory.id}`,
    `recorded ${moment(memory.recorded_at)}`,
    `used ${counted(memory.uses, "time")}`,
    `domain ${memory.domain}`,
    memory.source && `source: ${memory.source.path ?? memory.source}`,
    memory.file,
  ];
  return h(
    "li",
    quote(memory.text),
    facts(memory, until),
    h(
      "p.facts",
      notes.filter(Boolean).map((note) => h("bdi", note)),
    ),
  );
}

function addTriple({ id }) {
  const examples = { subject: "heron", predicate: "depends on", object: "redis" };
  const inputs = Object.entries(examples).map(([name, placeholder]) =>
    h("input", { name, placeholder, required: true, maxlength: 256 }),
  );
  async function save() {
    const parts = Object.fromEntries(inputs.map((input) => [input.name, input.value]));
    const result = await act("memory", "relate_entities", { ...parts, memory_id: id });
    if (!result.id) throw new Error(result.reason);
    return result.outcome === "stored" ? "Added to the graph." : result.reason;
  }
  const labels = ["Subject", "Predicate", "Object"];
  const fields = h("div.fields", inputs.map((input, n) => field(labels[n], input)));
  ask("Add a triple", fields, "Add", save, "primary", () => exists(id));
}

async function saveProof({ id }) {
  const proof = new Blob([JSON.stringify(await act("memory", "why", { id }), null, 2)]);
  const href = URL.createObjectURL(proof);
  h("a", { href, download: `proof-${id.slice(0, 8)}.json` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60e3);
  return "The file holds the memory's text and history. Anyone can check it with: yantrik verify";
}

function whole({ revisions, triples }, viewAs) {
  const newest = revisions.at(-1);
  const spelled = triples.map(({ subject, predicate, object }) =>
    h("li", h("bdi", subject), " ", h("bdi.muted", predicate), " ", h("bdi", object)),
  );
  return [
    viewAs && h("p.notice", "Only what ", h("b", viewAs), " may recall."),
    h("ol.history", revisions.toReversed().map(revision)),
    triples.length > 0 && h("div", h("h3.small", "Triples"), h("ul", spelled)),
    !viewAs &&
      h(
        "div.row",
        plainButton("Add a triple", () => addTriple(newest)),
        newest.flags.includes("signed") && button("Save its proof", () => saveProof(newest)),
      ),
  ];
}

export function showHistory({ id }, viewAs) {
  const missing = (error) => (error.status === 404 ? null : Promise.reject(error));
  dialog(
    "History",
    live({
      follows: ["memory", "grants"],
      load: () => act("memory", "inspect_memory", { id, view_as: viewAs }).catch(missing),
      draw: (found) => (found ? whole(found, viewAs) : h("p.muted", "This memory is no longer there.")),
    }),
  );
}
