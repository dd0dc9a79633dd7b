// The coming reminders: setting, editing, skipping and ending them, and iCalendar files.

import { act, deed } from "../api.js";
import { h } from "../dom.js";
import { moment } from "../format.js";
import { button, plainButton, section } from "./controls.js";
import { ask } from "./dialogs.js";

export function comingReminders(coming) {
  return section(
    "Coming reminders",
    coming.length > 0 && h("ul.list", coming.map(line)),
    h(
      "div.row",
      plainButton("New reminder", () => edit({})),
      plainButton("Import a calendar", importFile, { class: "quiet" }),
      coming.length > 0 && button("Export as a calendar", exportFile, { class: "quiet" }),
    ),
  );
}

function line(reminder) {
  const { id, text, due, repeats } = reminder;
  const quiet = (key) => ({ class: "quiet", "data-key": key });
  const skip = deed("brain", "skip_reminder", { id }, "Skipped once.");
  return h(
    "li.line",
    h("p.text", { dir: "auto" }, text),
    h("time.muted", moment(due)),
    repeats && h("span.muted", repeats),
    repeats && button("Skip", skip, quiet(`skip-${id}`)),
    plainButton("Edit", () => edit(reminder), quiet(`edit-${id}`)),
    button("Cancel", deed("brain", "cancel_reminder", { id }, "Cancelled."), quiet(id)),
  );
}

/** Without an id it sets a new reminder. With one, an empty time stays as it is. */
function edit({ id, text = "" }) {
  const what = h("textarea", { rows: 2, required: true, dir: "auto", "aria-label": "Text" }, text);
  const placeholder = id ? "A new time, if any" : "Tomorrow at 9, or every other Tuesday";
  const when = h("input", { required: !id, placeholder, "aria-label": "When" });
  async function save() {
    const args = { text: what.value === text ? null : what.value, at: when.value || null };
    const saved = await (id
      ? act("brain", "edit_reminder", { id, ...args })
      : act("brain", "set_reminder", args));
    return `Set for ${saved.repeats ?? moment(saved.due)}.`;
  }
  ask(id ? "Edit the reminder" : "New reminder", [what, when], "Save", save);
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
