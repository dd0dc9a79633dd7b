// Fixes: each error, with what worked against it and what did not.

import { act, deed } from "../api.js";
import { h } from "../dom.js";
import { day, lastPart, writer } from "../format.js";
import { live } from "../live.js";
import {
  button,
  empty,
  heading,
  plainButton,
  searchBox,
  tag,
  whileIncognito,
} from "../parts/controls.js";
import { ask } from "../parts/dialogs.js";

const LIMIT = 100;
const OUTCOMES = {
  worked: ["Worked", "good"],
  did_not_work: ["Did not work", "bad"],
  unverified: ["Unverified", ""],
};

export function fixes() {
  let error = "";
  const load = async () => ({
    ...(await act("memory", error ? "find_fix" : "list_fixes", {
      limit: LIMIT,
      ...(error && { error }),
    })),
    sought: Boolean(error),
  });
  const list = live({ follows: ["memory"], load, draw });
  const search = searchBox("Paste an error", (text) => {
    error = text.trim();
    list.refresh();
  });
  return [
    heading("Fixes", "What one agent learns about an error reaches the next that meets it."),
    search,
    list,
  ];
}

function draw(found) {
  if (found.incognito) return whileIncognito();
  const tries = Object.keys(OUTCOMES).flatMap((outcome) =>
    found[outcome].map((one) => ({ ...one, outcome })),
  );
  if (!tries.length && found.sought)
    return empty(
      "search",
      "That error has not been met",
      h("p", "Its telling line is enough to find it."),
    );
  if (!tries.length) {
    return empty(
      "fixes",
      "No fixes yet",
      h("p", "They are learned when a command fails and later succeeds. To capture that:"),
      h("pre", "yantrik connect"),
    );
  }
  const latest = ([, some]) => Math.max(...some.map((one) => Date.parse(one.at)));
  const errors = [...Map.groupBy(tries, (one) => one.error)];
  if (!found.sought) errors.sort((a, b) => latest(b) - latest(a));
  return [
    errors.map(([error, some]) =>
      h(
        "article.card",
        { tabindex: -1, "data-item": true, "data-key": some[0].id },
        h("pre.error", error),
        h("ul.tries", some.map(tryRow)),
      ),
    ),
    Object.keys(OUTCOMES).some((outcome) => found[outcome].length === LIMIT) &&
      h("p.muted", "These are the latest. Search for an older error."),
  ];
}

function tryRow(one) {
  const { id } = one,
    steps = one.fix ?? one.tried;
  const mark = (label, outcome) =>
    button(label, deed("memory", "mark_fix", { id, outcome }, "Counted."), {
      class: "quiet",
      "data-key": `${outcome}-${id}`,
    });
  const forget = () =>
    ask(
      "Forget this attempt?",
      [h("pre", steps), h("p.muted", "It is not learned again.")],
      "Forget for good",
      deed("memory", "forget_fix", { id }, "Forgot it."),
      "danger",
    );
  const notes = [
    one.outcome !== "unverified" && `worked ${one.successes} of ${one.attempts}`,
    day(one.at),
    `from ${writer(one.writer)}`,
    one.project && `in ${lastPart(one.project)}`,
    one.commit && `commit ${one.commit}`,
    one.match === "similar" && "for a similar error",
  ];
  return h(
    "li.memory",
    { "data-outcome": one.outcome },
    h(
      "div",
      h("p.text.steps", steps),
      h(
        "p.facts",
        tag(...OUTCOMES[one.outcome]),
        notes.filter(Boolean).map((note) => h("bdi", note)),
      ),
    ),
    h(
      "div.deeds",
      mark("It worked", "worked"),
      mark("It failed", "did_not_work"),
      plainButton("Forget", forget, { class: "quiet danger", "data-key": `forget-${id}` }),
    ),
  );
}
