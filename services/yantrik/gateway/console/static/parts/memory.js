// The card of a memory or a passage, and what the person can do to it.

import { addressOf, readState } from "../address.js";
import { deed } from "../api.js";
import { h, onKeys } from "../dom.js";
import { lastPart } from "../format.js";
import { button, plainButton, tag } from "./controls.js";
import { correct, setClass } from "./editing.js";
import { facts, quote } from "./facts.js";
import { forgetMemories } from "./forgetting.js";
import { showHistory } from "./history.js";

export { facts, quote };

const PREVIEW = 600;
const CONFIRMED = "Confirmed, and signed into the witness log.";

function reasons(hit) {
  const signals = hit.why
    .map((line) => line.match(/^(.*) (\S+)$/s))
    .map(([, name, weight]) => h("li", name, " ", h("b", weight)));
  return h("ul.reasons", { "aria-label": "Why it was found" }, signals);
}

const marked = (pieces) =>
  h("p.text.excerpt", { dir: "auto" }, pieces.map((piece, n) => (n % 2 ? h("mark", piece) : piece)));

function citation({ id, sensitivity, source: { path, line, page, heading, role } }) {
  const place = page ? `, page ${page}` : line && !role ? `, line ${line}` : "";
  return h(
    "p.facts",
    tag("passage", "", "From a source, as its file has it"),
    h("a", { href: addressOf("sources", { passage: id }), title: path }, h("bdi", lastPart(path)), place),
    heading && h("bdi", heading),
    role && h("span", role === "user" ? "said by you" : "said by the assistant"),
    sensitivity !== "ordinary" && tag(sensitivity, "private", "Only minds with this grant see it."),
  );
}

/** `tick` is the box that selects it. Under "View as", its history is what that mind may recall. */
export function memoryCard(memory, when, tick) {
  const { id, flags } = memory;
  const isPassage = memory.kind === "passage";
  const isCurrent = !isPassage && !flags.includes("superseded");
  const keyed = (name, more) => ({ class: "quiet", "data-key": `${name}-${id}`, ...more });
  const open = () =>
    isPassage ? (location.hash = addressOf("sources", { passage: id })) : showHistory(memory, readState().as);
  return h(
    "article.memory",
    { tabindex: -1, "data-item": true, "data-key": id, onkeydown: onKeys(["Enter"], open) },
    h(
      "div.said",
      tick,
      h(
        "div",
        memory.excerpt ? marked(memory.excerpt) : quote(memory.text, PREVIEW),
        isPassage ? citation(memory) : facts(memory, when),
        memory.why && reasons(memory),
      ),
    ),
    h(
      "div.deeds",
      !isPassage && plainButton("History", open, keyed("history")),
      isCurrent && plainButton("Correct", () => correct(memory), keyed("correct")),
      plainButton("Class", () => setClass([memory]), keyed("class")),
      isCurrent &&
        !flags.includes("signed") &&
        button("Confirm", deed("memory", "confirm", { id }, CONFIRMED), keyed("confirm")),
      button("Forget", () => forgetMemories([id]), keyed("forget", { class: "quiet danger" })),
    ),
  );
}
