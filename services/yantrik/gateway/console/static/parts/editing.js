// The dialogs that add a memory, correct it, and set its class.

import { act } from "../api.js";
import { h } from "../dom.js";
import { counted, kind, lastPart } from "../format.js";
import { stateOf } from "../pulse.js";
import { ask } from "./dialogs.js";
import { withUndo } from "./undo.js";

const CLASSES = { health: "Health", finance: "Finance", private: "Private" };
const KINDS = ["user", "note", "decision", "insight", "preference", "identity"];

export const field = (label, control) => h("label.labelled", h("span", label), control);

const option = (box, label, about) =>
  h("label.option", box, h("span", label, about && h("span.muted.small", about)));

const textField = (text) =>
  h("textarea", { rows: 5, required: true, dir: "auto", "aria-label": "Text" }, text);

const dateField = () => h("input", { type: "date", min: "1000-01-01", max: "9999-12-31" });

/** A failure to look must not close a dialog in which the person has typed. */
export const exists = async (id) =>
  !stateOf("memory").incognito &&
  act("memory", "history", { id }).catch((error) => error.status !== 404);

const secrets = ({ redacted }) =>
  redacted.length
    ? ` A secret was left out: ${redacted.join(", ")}. To keep the secret itself, put it in the vault: yantrik vault store NAME`
    : "";

function classChoice(legend, ticked = []) {
  const boxes = Object.keys(CLASSES).map((name) =>
    h("input", { type: "checkbox", name, checked: ticked.includes(name) }),
  );
  const labels = boxes.map((box) => option(box, CLASSES[box.name]));
  const chosen = () => boxes.filter((box) => box.checked).map((box) => box.name);
  return {
    element: h("fieldset.options", h("legend", legend), h("div.row", labels)),
    value: () => chosen().join("+") || "ordinary",
  };
}

/** Returns the fields that say where a new memory is filed, and a function that reads them. */
function filing(facets, given) {
  const suggested = (name) => [
    h("input", { name, list: `known-${name}`, value: given[name], maxlength: 256 }),
    h("datalist", { id: `known-${name}` }, Object.keys(facets[name]).map((value) => h("option", { value }))),
  ];
  const select = (name, choices) =>
    h("select", { name }, choices.map(([value, label]) => h("option", { value, selected: value === given[name] }, label)));
  const projects = Object.keys(facets.project).map((path) => [path, `${lastPart(path)} (${path})`]);
  const fields = h(
    "div.fields",
    field("Kind", select("kind", KINDS.map((name) => [name, kind(name)]))),
    field("Said on, if not today", Object.assign(dateField(), { name: "at" })),
    field("Namespace", suggested("namespace")),
    field("Project", select("project", [["", "None"], ...projects])),
    field("Domain, such as work", suggested("domain")),
    field("Importance", select("importance", [["", "Automatic"], ["0.2", "Low"], ["0.9", "High"]])),
  );
  function values() {
    const filled = [...fields.querySelectorAll("[name]")].filter((one) => one.value.trim());
    const { importance, ...rest } = Object.fromEntries(filled.map((one) => [one.name, one.value]));
    return { ...rest, importance: importance && Number(importance) };
  }
  const open = ["kind", "namespace", "project", "domain"].some((name) => given[name]);
  return { element: h("details", { open }, h("summary", "Date and filing"), fields), values };
}

/** `given` holds the filters in force, so that the new memory shows under them. */
export async function addMemory(given) {
  const [text, filed] = [textField(), filing(await act("memory", "facets"), given)];
  const classes = classChoice("Class, if the text does not make it plain", [given.sensitivity]);
  const force = h("input", { type: "checkbox" });
  const anyway = Object.assign(option(force, "Keep it anyway"), { hidden: true });
  async function save() {
    const args = { text: text.value, sensitivity: classes.value(), force: force.checked };
    const result = await act("memory", "remember", { ...args, ...filed.values() });
    if (result.outcome === "duplicate") return `Already remembered. ${result.reason}`;
    if (result.outcome === "stored") return `Remembered.${secrets(result)}`;
    anyway.hidden = stateOf("memory").incognito;
    throw new Error(`Not kept. ${result.reason}`);
  }
  const content = [text, classes.element, filed.element, anyway];
  ask("Add a memory", content, "Remember", save);
}

export function correct({ id, text: before }) {
  const [text, since] = [textField(before), dateField()];
  const sinceField = field("True since, if not today", since);
  const onchange = () => (sinceField.hidden = typo.checked);
  const changed = h("input", { type: "radio", name: "why", checked: true, onchange });
  const typo = h("input", { type: "radio", name: "why", onchange });
  async function save() {
    const how = typo.checked ? { typo: true } : { at: since.value || undefined };
    const result = await act("memory", "correct", { id, text: text.value, only_current: true, ...how });
    if (result.outcome === "duplicate") return result.reason;
    if (result.outcome !== "stored") throw new Error(result.reason);
    return withUndo(`Corrected.${secrets(result)}`, [result.decision]);
  }
  const why = h(
    "fieldset.options",
    h("legend", "The old wording stays in its history."),
    option(changed, "Things have changed", "It gets a new date, and the old triples no longer hold."),
    option(typo, "It was a typo", "It keeps its date and its triples."),
  );
  ask("Correct this memory", [text, why, sinceField], "Save", save, "primary", () => exists(id));
}

export function setClass(memories) {
  const allHave = (name) => memories.every((one) => one.sensitivity.split("+").includes(name));
  const classes = classChoice("Class", Object.keys(CLASSES).filter(allHave));
  const [id, ...more] = memories.map((one) => one.id);
  const what = more.length ? counted(memories.length, "memory", "memories") : "this memory";
  async function save() {
    const sensitivity = classes.value();
    const { decision } = await act("memory", "set_sensitivity", { id, more, sensitivity });
    return withUndo(`Classed ${what} as ${sensitivity.replaceAll("+", " and ")}.`, [decision]);
  }
  const isMixed = new Set(memories.map((one) => one.sensitivity)).size > 1;
  ask(
    `Class ${what}`,
    [
      h("p.muted", "A mind needs a grant for each class that you tick. With none, the memory is ordinary."),
      classes.element,
      isMixed && h("p.notice.warn", "Their classes differ now. Each gets just what you tick, and loses the rest."),
    ],
    "Save",
    save,
    "primary",
    () => exists(id),
  );
}
