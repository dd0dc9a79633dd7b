// One memory, and what the person can do to it.

import { act } from "../api.js";
import { h, onKeys } from "../dom.js";
import { counted, day, kind, lastPart, moment, writer } from "../format.js";
import { live } from "../live.js";
import { button, plainButton, tag } from "./controls.js";
import { askForText, dialog } from "./dialogs.js";
import { forgetMemories } from "./forgetting.js";

const PREVIEW = 600;
const FLAGS = {
  disputed: ["bad", "Another memory contradicts it. Settle that in Review."],
  superseded: ["warn", "A newer revision replaces it."],
  stale: ["warn", "Nobody has said, used or confirmed it for a long time."],
  provisional: ["warn", "A guess, until you confirm it."],
  drifted: ["warn", "The file that it describes has changed."],
  grounded: ["good", "The file that it describes is unchanged."],
  signed: ["good", "You confirmed it, and the witness log proves it."],
  confirmed: ["good", "You confirmed it on another machine."],
};

export const quote = (text, limit = Infinity) =>
  h(
    "p.text",
    { dir: "auto" },
    text.length > limit ? `${text.slice(0, limit).toWellFormed()}…` : text,
  );

export function facts(memory, when = day(memory.at)) {
  const percent = Math.round(memory.trust * 100);
  return h(
    "p.facts",
    h(
      "span.trust",
      { title: "From who wrote it, and whether it is confirmed or disputed" },
      h("span.gauge", { style: { "--level": `${percent}%` } }),
      `trust ${percent}%`,
    ),
    h("time", { datetime: memory.at, title: moment(memory.at) }, when),
    h("bdi", `${kind(memory.kind)} from ${writer(memory.writer)}`),
    memory.project && h("bdi", { title: memory.project }, `in ${lastPart(memory.project)}`),
    memory.namespace !== "default" && tag(memory.namespace, "", "Its namespace"),
    memory.sensitivity !== "ordinary" &&
      tag(memory.sensitivity, "private", "Only minds with this grant see it."),
    memory.flags.map((flag) => tag(flag, ...(FLAGS[flag] ?? []))),
  );
}

function reasons(hit) {
  const signals = hit.why
    .map((line) => line.match(/^(.*) (\S+)$/s))
    .map(([, name, weight]) => h("li", name, " ", h("b", weight)));
  return h("ul.reasons", { "aria-label": "Why it was found" }, signals);
}

export function memoryCard(memory, when) {
  const keyed = (name, more) => ({ class: "quiet", "data-key": `${name}-${memory.id}`, ...more });
  const onkeydown = onKeys(["Enter"], () => showHistory(memory));
  return h(
    "article.memory",
    { tabindex: -1, "data-item": true, "data-key": memory.id, onkeydown },
    h("div", quote(memory.text, PREVIEW), facts(memory, when), memory.why && reasons(memory)),
    h(
      "div.deeds",
      plainButton("History", () => showHistory(memory), keyed("history")),
      plainButton("Correct", () => correct(memory), keyed("correct")),
      !memory.flags.includes("signed") &&
        button("Confirm", () => confirm(memory), keyed("confirm")),
      button("Forget", () => forgetMemories([memory.id]), keyed("forget", { class: "quiet danger" })),
    ),
  );
}

async function confirm(memory) {
  await act("memory", "confirm", { id: memory.id });
  return "Confirmed, and signed into the witness log.";
}

function correct(memory) {
  askForText(
    "Correct this memory",
    "The old text stays in its history.",
    memory.text,
    "Save",
    async (text) => {
      const result = await act("memory", "correct", { id: memory.id, text, only_current: true });
      if (result.outcome === "rejected") throw new Error(result.reason);
      if (result.outcome === "duplicate") return result.reason;
      return result.redacted.length
        ? `Corrected. A secret was left out: ${result.redacted.join(", ")}. To keep the secret itself, put it in the vault: yantrik vault store NAME`
        : "Corrected.";
    },
    () => historyOf(memory.id).catch(() => true),
  );
}

function revision(memory) {
  const until = memory.valid_until
    ? `${day(memory.at)} to ${day(memory.valid_until)}`
    : `since ${day(memory.at)}`;
  const notes = [
    `id ${memory.id}`,
    `recorded ${moment(memory.recorded_at)}`,
    `used ${counted(memory.uses, "time")}`,
    memory.source && `source: ${memory.source}`,
    memory.file,
  ];
  return h(
    "li",
    h("p.text", { dir: "auto" }, memory.text),
    facts(memory, until),
    h(
      "p.facts",
      notes.filter(Boolean).map((note) => h("bdi", note)),
    ),
  );
}

/** Fetches a memory's history, or null if the memory is forgotten or incognito is on. */
const historyOf = (id) =>
  act("memory", "history", { id }).catch((error) =>
    error.status === 404 ? null : Promise.reject(error),
  );

export function showHistory({ id }) {
  dialog(
    "History",
    live({
      follows: ["memory"],
      load: () => historyOf(id),
      draw: (found) =>
        found
          ? h("ol.history", found.revisions.toReversed().map(revision))
          : h("p.muted", "This memory is no longer there."),
    }),
  );
}
