// A memory's text, and the line of facts under it.

import { h } from "../dom.js";
import { day, kind, lastPart, moment, writer } from "../format.js";
import { tag } from "./controls.js";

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
