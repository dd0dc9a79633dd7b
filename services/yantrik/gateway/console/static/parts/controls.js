// The buttons, toasts and headings that every view uses.

import { h } from "../dom.js";
import { beat } from "../pulse.js";
import { icon } from "./icons.js";

export const toasts = h("div.toasts", { role: "status" });

/** An open dialog makes all else inert, so the toasts move into the topmost one. */
export function placeToasts() {
  const home = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  if (toasts.parentNode !== home) home.append(toasts);
}

/** `said` is a message, or `{ text, undo }`, where `undo` is work for a button beside it. */
export function toast(said, tone = "") {
  const { text, undo } = typeof said === "string" ? { text: said } : said;
  function takeBack() {
    if (one.matches(":focus-within"))
      (one.closest("dialog") ?? document.querySelector("main")).focus();
    one.remove();
    return undo();
  }
  const keys = { "aria-keyshortcuts": "Control+Z", title: "Ctrl+Z" };
  const one = h(
    "p.toast",
    { class: tone },
    h("span", text),
    undo && button("Undo", takeBack, keys),
  );
  const expire = () =>
    one.matches(":hover, :focus-within") ? setTimeout(expire, 2000) : one.remove();
  placeToasts();
  toasts.append(one);
  while (toasts.children.length > 3) toasts.firstChild.remove();
  setTimeout(expire, tone || undo ? 12000 : Math.max(5000, text.length * 70));
}

/** Runs a change, shows its message or its error, and refreshes the views. */
export async function attempt(work) {
  try {
    const done = await work();
    if (typeof done === "string" || done?.undo) toast(done);
  } catch (error) {
    toast(error.message, "bad");
  }
  await beat();
}

/** A button that changes something. A double click counts once, even if another takes its place. */
export function button(label, work, attributes = {}) {
  async function onclick({ currentTarget: self, detail }) {
    if (detail > 1 || self.ariaDisabled) return;
    self.ariaDisabled = "true";
    await attempt(work);
    self.ariaDisabled = null;
  }
  return h("button", { type: "button", "data-deed": true, onclick, ...attributes }, label);
}

export const plainButton = (label, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, label);

export const tag = (text, tone, title) => h("span.tag", { class: tone, title }, text);

export const heading = (title, about, ...tools) =>
  h("header.heading", h("div", h("h1", title), h("p.muted", about)), h("div.row", tools));

export const section = (title, ...content) => h("section", h("h2", title), content);

export const empty = (sign, title, ...content) =>
  h("div.empty", icon(sign), h("h3", title), content);

export const whileIncognito = () =>
  empty(
    "incognito",
    "Incognito is on",
    h("p", "Nothing is read from memory or kept in it, by you or by any agent."),
  );

/** Esc empties the box, and `changed` hears of it. A second Esc leaves the box. */
export function searchBox(label, changed, initial = "") {
  let timer;
  const input = h("input", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    autocomplete: "off",
    spellcheck: "false",
    maxlength: 4000,
    value: initial,
    onkeydown(event) {
      if (event.key !== "Escape" || event.isComposing || !input.value) return;
      event.preventDefault();
      event.stopPropagation();
      clearTimeout(timer);
      changed((input.value = ""));
    },
    oninput() {
      clearTimeout(timer);
      timer = setTimeout(() => changed(input.value), 120);
    },
  });
  return h("label.search", icon("search"), input, h("kbd", { "aria-hidden": "true" }, "/"));
}
