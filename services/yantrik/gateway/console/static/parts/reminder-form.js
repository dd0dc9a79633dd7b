// Setting or editing a reminder. Its coming times, or a question about them, show as one types.

import { act } from "../api.js";
import { h, replace } from "../dom.js";
import { weekdayMoment } from "../format.js";
import { ask } from "./dialogs.js";

const NO_TIME_YET = "When?";
const HINT = "Such as: in 20 minutes, Friday at 5pm, weekdays at 7:30, every other Tuesday.";

const field = (label, control) => h("label.field", h("span", label), control);

function times({ text, repeats, next }, typed) {
  return h(
    "div.notice",
    text !== typed && h("p", h("b", { dir: "auto" }, text)),
    h("p.sentence", repeats ? `${repeats}. The coming times:` : "Once:"),
    h(
      "ul",
      next.map((time) => h("li", weekdayMoment(time))),
    ),
  );
}

/** Without a reminder it sets a new one. With one, an empty time stays as it is. */
export function editReminder(old = null) {
  const placeholder = "Call the plumber";
  const about = { rows: 2, required: true, maxlength: 1000, dir: "auto", placeholder };
  const what = h("textarea", about, old?.text);
  const when = h("input", { maxlength: 300, placeholder: old ? "Unchanged" : "Tomorrow at 9" });
  const [answer, question] = [h("input", { maxlength: 300 }), h("span")];
  const asking = h("label.field", { hidden: true }, question, answer);
  const preview = h("div", { role: "status" });
  let timer,
    latest = 0;

  /** Returns the draft as the brain reads it, and the first question that it raised. */
  async function read() {
    const draft = { text: what.value, at: when.value.trim(), id: old?.id };
    if (old && !draft.at) return [{ ...old, ...draft, question: null }, null];
    const first = await act("brain", "preview_reminder", draft);
    const isOpen = first.question && (draft.at || (draft.text && first.question !== NO_TIME_YET));
    const asked = isOpen && !first.at ? first.question : null;
    if (asked !== question.textContent || !answer.value.trim()) return [first, asked];
    return [await act("brain", "preview_reminder", { ...draft, answer: answer.value }), asked];
  }

  async function show() {
    const mine = ++latest;
    clearTimeout(timer);
    const [found, asked] = await read();
    if (mine !== latest) return found;
    if (asked !== question.textContent) [question.textContent, answer.value] = [asked, ""];
    asking.hidden = !asked;
    const further = asked && found.question !== asked && found.question;
    replace(
      preview,
      found.next.length
        ? times(found, what.value)
        : h(further ? "p.notice.warn" : "p.muted.small", further || HINT),
    );
    return found;
  }

  async function save() {
    const found = await show();
    if (found.question) {
      (asking.hidden ? (found.at ? what : when) : answer).focus();
      throw new Error(asking.hidden ? found.question : "Answer the question, or change the time.");
    }
    const args = { text: found.text === old?.text ? null : found.text, at: found.at || null };
    if (args.text === null && args.at === null) return "Nothing was changed.";
    const saved = await (old
      ? act("brain", "edit_reminder", { id: old.id, ...args })
      : act("brain", "set_reminder", args));
    return `Set for ${saved.repeats ?? weekdayMoment(saved.due)}.`;
  }

  function oninput() {
    const fail = (error) => replace(preview, h("p.muted.small", error.message));
    clearTimeout(timer);
    timer = setTimeout(() => show().catch(fail), 350);
  }

  what.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    what.form.requestSubmit();
  });
  const isThere = () =>
    act("brain", "why_urge", { id: old.id }).catch((error) => error.status !== 404);
  replace(preview, old ? times(old, old.text) : h("p.muted.small", HINT));
  const form = h(
    "div.fields",
    { oninput },
    field("Text", what),
    field("When", when),
    asking,
    preview,
  );
  ask(old ? "Edit the reminder" : "New reminder", form, "Save", save, "primary", old && isThere);
}
