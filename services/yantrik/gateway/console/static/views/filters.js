// The filters above the memories. Their choices follow what the store holds.

import { act } from "../api.js";
import { h, replace } from "../dom.js";
import { kind, lastPart, number, writer } from "../format.js";
import { live } from "../live.js";
import { plainButton } from "../parts/controls.js";

const FACETS = {
  writer: ["Mind", "Every mind", writer],
  project: ["Project", "Every project", lastPart],
  kind: ["Kind", "Every kind", kind],
  namespace: ["Namespace", "Every namespace", String],
};

export function filters(viewAs, changed) {
  const fields = {};
  for (const [name, [label, all]] of Object.entries(FACETS)) {
    fields[name] = h(
      "select",
      { name, "aria-label": label, onchange: tell },
      h("option", { value: "" }, all),
    );
  }
  for (const [name, label] of [
    ["since", "From"],
    ["until", "To"],
  ]) {
    fields[name] = h("input", {
      name,
      type: "date",
      min: "1000-01-01",
      max: "9999-12-31",
      "aria-label": label,
      onchange: tell,
    });
  }
  const clear = plainButton(
    "Clear",
    () => set(Object.fromEntries(Object.keys(fields).map((name) => [name, ""]))),
    { class: "quiet", hidden: true },
  );

  const values = () =>
    Object.fromEntries(
      Object.values(fields)
        .filter((one) => one.value && one.checkValidity())
        .map((one) => [one.name, one.value]),
    );

  function tell() {
    clear.hidden = !Object.keys(values()).length;
    for (const field of Object.values(fields)) field.classList.toggle("set", Boolean(field.value));
    changed();
  }

  function set(given) {
    for (const [name, value] of Object.entries(given)) fields[name].value = value;
    tell();
  }

  function offer(facets) {
    for (const [name, [, all, spell]] of Object.entries(FACETS)) {
      const select = fields[name],
        chosen = select.value;
      const counts = new Map([...(chosen ? [[chosen, 0]] : []), ...Object.entries(facets[name])]);
      const spelled = [...counts.keys()].map(spell);
      const label = (value) =>
        spelled.indexOf(spell(value)) === spelled.lastIndexOf(spell(value)) ? spell(value) : value;
      const options = [...counts].map(([value, count]) =>
        h("option", { value }, `${label(value)} (${number(count)})`),
      );
      replace(select, h("option", { value: "" }, all), options);
      select.value = chosen;
    }
  }

  const follower = live({
    follows: ["memory", "grants"],
    load: () => act("memory", "facets", { view_as: viewAs }),
    draw: offer,
    element: h("div", { hidden: true }),
  });
  const period = h("span.period", fields.since, h("span.muted", "to"), fields.until);
  const element = h(
    "div.filters",
    Object.keys(FACETS).map((name) => fields[name]),
    period,
    clear,
    follower,
  );
  return { element, values, set };
}
