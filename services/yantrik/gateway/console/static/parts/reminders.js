// The coming reminders: setting, editing, skipping and ending them, and iCalendar files.

import { readState, writeState } from "../address.js";
import { act, deed } from "../api.js";
import { h } from "../dom.js";
import { moment, weekdayMoment, writer } from "../format.js";
import { button, plainButton, section, tag } from "./controls.js";
import { ask } from "./dialogs.js";
import { editReminder } from "./reminder-form.js";

const PAGE = 20;

export const quiet = (key) => ({ class: "quiet", "data-key": key });

export function snoozeFor(id, until = "in 1 hour") {
  return async () => {
    const snoozed = await act("brain", "snooze", { id, until });
    const undo = deed("brain", "snooze", { id, until: "off" }, "It is back in the inbox.");
    return { text: `Back at ${moment(snoozed.until)}.`, undo };
  };
}

/** Returns the page of the coming reminders that the address names, the soonest first. */
export function pageOfComing(urges) {
  const isComing = (one) => one.status === "scheduled" || (one.repeats && one.next.length);
  const all = urges.filter(isComing).sort((a, b) => Date.parse(a.next[0]) - Date.parse(b.next[0]));
  const last = Math.max(Math.ceil(all.length / PAGE) - 1, 0);
  const page = Math.min(Math.max(parseInt(readState().page) || 0, 0), last);
  return { shown: all.slice(page * PAGE, (page + 1) * PAGE), page, last, total: all.length };
}

export function comingReminders({ shown, page, last, total }, refresh) {
  const turn = (label, to) =>
    plainButton(label, () => (writeState({ page: to || null }, {}, true), refresh()), {
      disabled: to < 0 || to > last,
      "data-key": label,
    });
  const extent = `${page * PAGE + 1} to ${page * PAGE + shown.length} of ${total}`;
  return section(
    "Coming reminders",
    total ? h("ul.list", shown.map(line)) : h("p.muted", "None is set."),
    last > 0 &&
      h("div.pager", turn("Sooner", page - 1), h("span.muted", extent), turn("Later", page + 1)),
    h(
      "div.row",
      plainButton("Import a calendar", importFile, quiet("import")),
      total > 0 && button("Export as a calendar", exportFile, quiet("export")),
    ),
  );
}

function line(reminder) {
  const { id, text, repeats } = reminder;
  const [first, ...later] = reminder.next.map(weekdayMoment);
  const skip = deed("brain", "skip_reminder", { id }, "Skipped once.");
  return h(
    "li.line.reminder",
    { tabindex: -1, "data-item": true, "data-key": `coming-${id}` },
    h(
      "div",
      h("p.text", { dir: "auto" }, text),
      h(
        "p.facts",
        h("b", first),
        repeats && tag(repeats),
        later.length > 0 && h("span", `then ${later.join(" and ")}`),
        reminder.writer !== "person" && h("bdi", `from ${writer(reminder.writer)}`),
      ),
    ),
    h(
      "div.deeds",
      later.length > 0 && button("Skip", skip, quiet(`skip-${id}`)),
      plainButton("Edit", () => editReminder(reminder), quiet(`edit-${id}`)),
      button("Cancel", () => cancel(reminder), quiet(`cancel-${id}`)),
    ),
  );
}

/** A single reminder can be set again. A series would lose its skips, so that is asked first. */
async function cancel({ id, text, due, repeats }) {
  const work = deed("brain", "cancel_reminder", { id }, "Cancelled.");
  const undo = deed("brain", "set_reminder", { text, at: due }, "Set again.");
  if (!repeats) return { text: await work(), undo };
  const about = h("p", `It comes ${repeats}. To leave out only the next time, choose Skip.`);
  ask("End this reminder?", about, "End it", work, "danger");
}

function importFile() {
  const file = h("input", { type: "file", accept: ".ics", required: true, "aria-label": "File" });
  const about = h("p.muted", "For a large file, run: yantrik remind --import FILE");
  ask("Import a calendar", [about, file], "Import", async () => {
    const done = await act("brain", "import_reminders", { calendar: await file.files[0].text() });
    const counts = ["added", "updated", "unchanged", "past"].map((key) => `${done[key]} ${key}`);
    const left = Object.entries(done.left_out).map(([why, count]) => ` ${count} left out: ${why}.`);
    return `${counts.join(", ")}.${left.join("")}`;
  });
}

async function exportFile() {
  const { calendar } = await act("brain", "export_reminders");
  const href = URL.createObjectURL(new Blob([calendar], { type: "text/calendar" }));
  h("a", { href, download: "reminders.ics" }).click();
  URL.revokeObjectURL(href);
}
