// Text that the person has typed and not yet saved. It is only ever held in the page's RAM.

import { h } from "./dom.js";

const FIELDS = ":is(dialog, form) :is(textarea, input:not([type]), input[type=text])";

export const unsaved = (within = document) =>
  [...within.querySelectorAll(FIELDS)]
    .filter((field) => field.value.trim() && field.value !== field.defaultValue)
    .map((field) => field.value);

export const draftBox = (texts) =>
  h("textarea", { rows: 5, readonly: true, "aria-label": "What you had typed" }, texts.join("\n"));

addEventListener("beforeunload", (event) => unsaved().length && event.preventDefault());
