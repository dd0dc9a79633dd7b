// Brain: the inbox, and how its threshold and drives have moved.

import { act } from "../api.js";
import { h } from "../dom.js";
import { moment } from "../format.js";
import { live } from "../live.js";
import { plot } from "../parts/charts.js";
import { button, empty, heading, plainButton, section, tag } from "../parts/controls.js";
import { dialog } from "../parts/dialogs.js";
import { comingReminders } from "../parts/reminders.js";

const DRIVES = {
  information_hunger: ["Information hunger", "Rises while no news comes."],
  novelty_hunger: ["Novelty hunger", "Rises when all news has one source."],
  tension_pressure: ["Tension", "Rises with each open problem."],
  usefulness_pressure: ["Usefulness pressure", "Rises as you dismiss or ignore."],
};

export function brain() {
  const status = () => act("brain", "brain_status");
  const standings = async () =>
    (await status()).sources.map((source) => ({
      ...source,
      threshold: source.threshold.toFixed(2),
    }));
  return [
    heading("Brain", "It notices what matters, and gets quieter when you ignore it."),
    live({ load: loadInbox, draw: inbox }),
    live({ load: status, draw: plots }),
    live({ follows: ["brain"], load: standings, draw: sources }),
  ];
}

async function loadInbox() {
  const [{ urges }, { reminders }] = await Promise.all([
    act("brain", "urges"),
    act("brain", "reminders"),
  ]);
  return { urges, coming: reminders.filter((reminder) => reminder.status !== "open") };
}

function inbox({ urges, coming }) {
  return [
    section(
      "Inbox",
      urges.length
        ? urges.map(urgeCard)
        : empty(
            "yes",
            "Nothing needs you",
            h("p", "A failed service, a filling disk or a due reminder would show here."),
          ),
    ),
    comingReminders(coming),
  ];
}

function urgeCard(urge) {
  const { id } = urge,
    isReminder = urge.signal === "reminder";
  const answer = (outcome) => async () => {
    const result = await act("brain", "feedback", { id, outcome });
    if (result.silent) return `${result.source} is now silent, but for critical notices.`;
    return isReminder
      ? "Done."
      : `The threshold for ${result.source} is now ${result.source_threshold.toFixed(2)}.`;
  };
  const snooze = async () => `Back at ${moment((await act("brain", "snooze", { id })).until)}.`;
  return h(
    "article.card",
    { tabindex: -1, "data-item": true, "data-key": id },
    h("h3", { dir: "auto" }, urge.text),
    h(
      "p.facts",
      urge.critical && tag("critical", "bad"),
      tag(urge.source),
      h("time", moment(urge.at)),
      h("span", urge.why),
    ),
    urge.details.length > 0 && h("pre", urge.details.join("\n")),
    urge.todo && h("p.text", urge.todo),
    h(
      "div.row",
      button(isReminder ? "Done" : "Useful", answer("accepted"), {
        class: "primary",
        "data-key": `accept-${id}`,
      }),
      !isReminder && button("Not useful", answer("dismissed"), { "data-key": `dismiss-${id}` }),
      button("In an hour", snooze, { "data-key": `snooze-${id}` }),
      !isReminder &&
        plainButton("Why?", () => explain(id), { class: "quiet", "data-key": `why-${id}` }),
    ),
  );
}

function explain(id) {
  const draw = (urge) => [
    h("p.text", urge.why),
    urge.entity &&
      h(
        "p",
        `Its strength of ${urge.strength} times the weight ${urge.weight} of its signal gives ${urge.score}, against a threshold of ${urge.threshold}.`,
      ),
    urge.critical && h("p", "A critical notice passes any threshold."),
    Object.entries(urge.entity?.findings ?? {}).map(([probe, lines]) => [
      h("h4", probe),
      h("pre", lines.join("\n")),
    ]),
  ];
  dialog(
    "Why this notice",
    live({ follows: ["brain", "memory"], load: () => act("brain", "why_urge", { id }), draw }),
  );
}

function plots({ history, threshold, drives, snoozed_until: snoozed, quiet_hours: quiet }) {
  const series = (name, now) => [
    ...history.map((sample) => [Date.parse(sample.at), sample[name]]),
    [Date.now(), now],
  ];
  return section(
    "Threshold and drives",
    snoozed && h("p.notice", `Ordinary notices are held back until ${moment(snoozed)}.`),
    quiet && h("p.notice", `Quiet hours are ${quiet.start} to ${quiet.end}.`),
    h(
      "div.plots",
      plot(
        "Threshold",
        "A notice must score above this. Dismissing raises it; accepting lowers it.",
        series("threshold", threshold),
      ),
      Object.entries(DRIVES).map(([name, [title, about]]) =>
        plot(title, about, series(name, drives[name])),
      ),
    ),
    history.length < 4 &&
      h("p.muted.small", "A point is added every 15 minutes, and a week is kept."),
  );
}

function sources(all) {
  const row = ({ name, state, threshold, muted, silent }) => {
    const quiet = muted || silent;
    const flip = async () => (
      await act("brain", quiet ? "unmute" : "mute", { source: name }),
      `${name} is ${quiet ? "heard again" : "muted"}.`
    );
    return h(
      "li.line",
      h(
        "p.text",
        h("bdi", name),
        " ",
        state !== "ok" && tag(state),
        " ",
        quiet && tag(muted ? "muted" : "silent", "warn"),
      ),
      h("span.muted", `threshold ${threshold}`),
      button(quiet ? "Unmute" : "Mute", flip, {
        class: "quiet",
        "aria-label": `${quiet ? "Unmute" : "Mute"} ${name}`,
        "data-key": name,
      }),
    );
  };
  return section("Sources", h("ul.list", all.map(row)));
}
