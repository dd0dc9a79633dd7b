// Brain: the inbox, the reminders, and how its threshold and drives have moved.

import { act, deed } from "../api.js";
import { h } from "../dom.js";
import { moment, weekdayMoment } from "../format.js";
import { live } from "../live.js";
import { plot } from "../parts/charts.js";
import { button, empty, heading, plainButton, section, tag } from "../parts/controls.js";
import { ask, dialog } from "../parts/dialogs.js";
import { editReminder } from "../parts/reminder-form.js";
import { comingReminders, pageOfComing, quiet, snoozeFor } from "../parts/reminders.js";

const DRIVES = {
  information_hunger: ["Information hunger", "Rises while no news comes."],
  novelty_hunger: ["Novelty hunger", "Rises when all news has one source."],
  tension_pressure: ["Tension", "Rises with each open problem."],
  usefulness_pressure: ["Usefulness pressure", "Rises as you dismiss or ignore."],
};

export function brain() {
  // The brain's revision covers only its urges, so the other parts load at every pulse.
  const part = (load, draw, follows) => live({ follows, needs: "brain", load, draw });
  const status = () => act("brain", "brain_status");
  const standings = async () =>
    (await status()).sources.map((source) => ({
      ...source,
      threshold: source.threshold.toFixed(2),
    }));
  const draw = ({ open, snoozed, coming }) => [
    inbox(open),
    snoozed.length > 0 && section("Snoozed", h("ul.list", snoozed.map(snoozedLine))),
    comingReminders(coming, waiting.refresh),
  ];
  const waiting = part(loadInbox, draw, ["brain", "memory"]);
  return [
    heading(
      "Brain",
      "It reminds you, notices what matters, and gets quieter when you ignore it.",
      plainButton("New reminder", () => editReminder(), { class: "primary" }),
    ),
    waiting,
    part(status, plots),
    part(standings, sources),
  ];
}

async function loadInbox() {
  const { urges } = await act("brain", "urges", { all: true });
  const only = (status) => urges.filter((urge) => urge.status === status);
  return { open: only("open"), snoozed: only("snoozed"), coming: pageOfComing(urges) };
}

function inbox(urges) {
  const about = h("p", "A failed service, a filling disk or a due reminder would show here.");
  return section(
    "Inbox",
    urges.length ? urges.map(urgeCard) : empty("yes", "Nothing needs you", about),
  );
}

function snoozedLine({ id, text, due, source }) {
  const wake = deed("brain", "snooze", { id, until: "off" }, "It is back in the inbox.");
  return h(
    "li.line.reminder",
    { tabindex: -1, "data-item": true, "data-key": id },
    h(
      "div",
      h("p.text", { dir: "auto" }, text),
      h("p.facts", h("b", `Back ${weekdayMoment(due)}`), tag(source)),
    ),
    h("div.deeds", button("Bring back now", wake, quiet(`wake-${id}`))),
  );
}

function askUntil(id) {
  const until = h("input", { required: true, maxlength: 300, placeholder: "Tomorrow at 9" });
  const content = h("div.fields", h("label.field", h("span", "Until"), until));
  ask("Snooze", content, "Snooze", () => snoozeFor(id, until.value)());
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
  return h(
    "article.card",
    { tabindex: -1, "data-item": true, "data-key": id },
    h("h3", { dir: "auto" }, urge.text),
    h(
      "p.facts",
      urge.critical && tag("critical", "bad"),
      tag(urge.source),
      h("time", isReminder ? `Due ${weekdayMoment(urge.due)}` : moment(urge.at)),
      urge.repeats && tag(urge.repeats),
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
      button("In an hour", snoozeFor(id), { "data-key": `snooze-${id}` }),
      plainButton("Later…", () => askUntil(id), { "data-key": `later-${id}` }),
      !isReminder && plainButton("Why?", () => explain(id), quiet(`why-${id}`)),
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

function plots({ history, threshold, drives, snoozed_until: snoozed, quiet_hours: hours }) {
  const series = (name, now) => [
    ...history.map((sample) => [Date.parse(sample.at), sample[name]]),
    [Date.now(), now],
  ];
  return section(
    "Threshold and drives",
    snoozed && h("p.notice", `Ordinary notices are held back until ${moment(snoozed)}.`),
    hours && h("p.notice", `Quiet hours are ${hours.start} to ${hours.end}.`),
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
    const isOff = muted || silent;
    const flip = async () => (
      await act("brain", isOff ? "unmute" : "mute", { source: name }),
      `${name} is ${isOff ? "heard again" : "muted"}.`
    );
    return h(
      "li.line",
      h(
        "p.text",
        h("bdi", name),
        " ",
        state !== "ok" && tag(state),
        " ",
        isOff && tag(muted ? "muted" : "silent", "warn"),
      ),
      h("span.muted", `threshold ${threshold}`),
      button(isOff ? "Unmute" : "Mute", flip, {
        class: "quiet",
        "aria-label": `${isOff ? "Unmute" : "Mute"} ${name}`,
        "data-key": name,
      }),
    );
  };
  return section("Sources of notices", h("ul.list", all.map(row)));
}
