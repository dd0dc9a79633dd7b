import { h } from "../dom.js";
import { beat } from "../pulse.js";
import { plainButton, toast } from "./controls.js";
import { icon } from "./icons.js";

export function dialog(title, ...content) {
  const close = plainButton(icon("close"), () => box.close(), {
    class: "quiet",
    "aria-label": "Close",
  });
  const box = h(
    "dialog",
    { "aria-label": title, tabindex: -1, onclose: () => box.remove() },
    h("header", h("h2", title), close),
    content,
  );
  document.body.append(box);
  box.showModal();
  return box;
}

/** A dialog with one deed. If that fails it stays open with the cause, so nothing typed is lost. */
export function ask(title, content, label, work, tone = "primary") {
  const fault = h("p.notice.bad", { role: "alert", hidden: true });
  const go = h("button", { class: tone }, label);
  async function onsubmit(event) {
    event.preventDefault();
    go.disabled = true;
    try {
      const done = await work();
      box.close();
      toast(done);
    } catch (error) {
      [fault.textContent, fault.hidden, go.disabled] = [error.message, false, false];
    }
    beat();
  }
  const onkeydown = (event) =>
    event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit();
  const cancel = plainButton("Cancel", () => box.close());
  const form = h(
    "form",
    { onsubmit, onkeydown, autocomplete: "off" },
    content,
    fault,
    h("footer.row", cancel, go),
  );
  const box = dialog(title, form);
  (form.querySelector("textarea, input") ?? cancel).focus();
}

export function askForText(title, about, text, label, work) {
  const field = h("textarea", { rows: 5, required: true, dir: "auto", "aria-label": "Text" }, text);
  ask(title, [h("p.muted", about), field], label, () => work(field.value));
}
