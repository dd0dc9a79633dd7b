// Fixes: each error, with what worked against it and what did not.

import { addressOf, writeState } from "../address.js";
import { act, deed } from "../api.js";
import { h } from "../dom.js";
import { day, lastPart, writer } from "../format.js";
import { live } from "../live.js";
import { button, empty, heading, plainButton, tag, whileIncognito } from "../parts/controls.js";
import { ask } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";

const [PAGE, MOST] = [25, 1000];
const END = 80_000; // characters; a request has room for this much of each end of a long output
const KEPT = 8000; // of a longer output, only the key lines are kept for a reload
const OUTCOMES = {
  worked: ["Worked", "good"],
  did_not_work: ["Did not work", "bad"],
  unverified: ["Unverified", ""],
};

const ends = (text) =>
  text.length > 2 * END ? `${text.slice(0, END)}\n${text.slice(-END)}`.toWellFormed() : text;

export function fixes({ id, error = "", limit: given }) {
  let limit = Math.min(Math.max(parseInt(given) || 0, PAGE), MOST);

  async function load() {
    const asked = error;
    const found = await (asked.trim()
      ? act("memory", "find_fix", { error: ends(asked), limit })
      : act("memory", "list_fixes", { id, limit }));
    const words = { error: asked.length > KEPT ? found.error : asked };
    if (list.isConnected && asked === error)
      writeState({ id, limit: limit > PAGE && limit }, words);
    return { ...found, id, limit };
  }

  function showMore() {
    limit = Math.min(2 * limit, MOST);
    list.refresh();
  }

  const list = live({ follows: ["memory"], load, draw: (found) => draw(found, showMore) });
  const search = errorBox(error, (text) => {
    [error, id, limit] = [text, null, PAGE];
    list.refresh();
  });
  return [
    heading("Fixes", "What one agent learns about an error reaches the next that meets it."),
    search,
    list,
  ];
}

/** A search box that keeps line breaks, which tell the error from the rest of the output. */
function errorBox(text, changed) {
  let timer;
  const label = "Paste an error or a whole output";
  const field = h("textarea", {
    placeholder: label,
    "aria-label": label,
    autocomplete: "off",
    spellcheck: "false",
    oninput() {
      resize();
      clearTimeout(timer);
      timer = setTimeout(() => changed(field.value), 200);
    },
  });
  function resize() {
    field.rows = Math.max(field.value.split("\n", 8).length, 2);
    clear.hidden = !field.value;
  }
  function onclick() {
    field.value = "";
    field.dispatchEvent(new Event("input"));
    field.focus();
  }
  const clear = plainButton(icon("close"), onclick, { class: "quiet", "aria-label": "Clear" });
  field.value = text;
  resize();
  return h("div.search.of-errors", icon("search"), field, clear);
}

function draw(found, showMore) {
  if (found.incognito) return whileIncognito();
  const tries = Object.keys(OUTCOMES).flatMap((outcome) =>
    found[outcome].map((one) => ({ ...one, outcome })),
  );
  const latest = (some) => Math.max(...some.map((one) => Date.parse(one.at)));
  const errors = [...Map.groupBy(tries, (one) => one.error).values()];
  if (!found.error) errors.sort((a, b) => latest(b) - latest(a));
  const isCut = Object.keys(OUTCOMES).some((outcome) => found[outcome].length === found.limit);
  return [
    found.error ? verdict(found.error, tries) : found.id ? oneError(tries) : !tries.length && none(),
    errors.map(errorCard),
    isCut &&
      h(
        "p.pager",
        h("span.muted", found.error ? "These are the closest." : "These are the latest."),
        found.limit < MOST && plainButton("Show more", showMore, { "data-key": "more" }),
      ),
  ];
}

/** Says which lines were looked up, so that another error's fix is not taken for this one's. */
function verdict(error, tries) {
  const [tone, text] = tries.some((one) => one.match === "same")
    ? ["good", "This error has been met before."]
    : tries.length
      ? ["warn", "This error has not been met. These are only like it."]
      : ["", "This error has not been met."];
  return h(
    "div.notice.verdict",
    { class: tone, role: "status" },
    h("b", text),
    h("p.text", "Looked up by: ", h("code", error)),
  );
}

const oneError = (tries) =>
  h(
    "p.notice.line",
    h("span", tries.length ? "All that was tried against one error." : "That fix is forgotten."),
    h("a", { href: addressOf("fixes") }, "Show all fixes"),
  );

const none = () =>
  empty(
    "fixes",
    "No fixes yet",
    h("p", "They are learned when a command fails and later succeeds. To capture that:"),
    h("pre", "yantrik connect"),
  );

/** One attempt with its error. `fix` is an item of list_fixes, with its list's name as `outcome`. */
export function fixCard(fix) {
  const outcome = "tried" in fix ? "did_not_work" : fix.successes ? "worked" : "unverified";
  return errorCard([{ outcome, ...fix }]);
}

const errorCard = (tries) =>
  h(
    "article.card",
    { tabindex: -1, "data-item": true, "data-key": tries[0].id },
    h("pre.error", tries[0].error),
    h("ul.tries", tries.map(tryRow)),
  );

function patchView({ id, patch }) {
  const tagOf = (line) =>
    /^(--- |\+\+\+ |@@)/.test(line) ? "span.muted" : ({ "+": "ins", "-": "del" }[line[0]] ?? "span");
  const lines = patch.trimEnd().split("\n");
  return h(
    "details.patch",
    { "data-key": `patch-${id}`, open: lines.length <= 12 },
    h("summary", { "data-key": `show-patch-${id}` }, "Patch"),
    h(
      "pre.diff",
      lines.map((line) => h(tagOf(line), `${line}\n`)),
    ),
  );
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
    one.command && `running ${one.command}`,
    one.commit && `commit ${one.commit}`,
    one.match === "similar" && "for a similar error",
  ];
  return h(
    "li.memory",
    { "data-outcome": one.outcome },
    h(
      "div",
      h("p.text.steps", steps),
      one.patch && patchView(one),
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
