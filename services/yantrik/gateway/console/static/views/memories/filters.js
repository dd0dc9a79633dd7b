// The filters above the memories. Their choices follow what the store holds.

import { act } from "../../api.js";
import { h, replace } from "../../dom.js";
import { kind, lastPart, number, writer } from "../../format.js";
import { live } from "../../live.js";
import { plainButton } from "../../parts/controls.js";

const FACETS = {
  writer: ["Mind", "Every mind", writer],
  project: ["Project", "Every project", lastPart],
  kind: ["Kind", "Every kind", kind],
  namespace: ["Namespace", "Every namespace", String],
  sensitivity: ["Class", "Every class", String],
  domain: ["Domain", "Every domain", String],
};

/** They start as in `state`. Their counts are of the whole list, so a search shows none. */
export function filters(state, isSearch, changed) {
  const fields = {};
  for (const [name, [label, all, spell]] of Object.entries(FACETS)) {
    fields[name] = h(
      "select",
      { name, "aria-label": label, onchange: tell },
      h("option", { value: "" }, all),
      state[name] && h("option", { value: state[name], selected: true }, spell(state[name])),
    );
  }
  for (const [name, label] of [
    ["since", "From"],
    ["until", "To"],
  ]) {
    fields[name] = h("input", {
      name,
      type: "date",
      value: state[name],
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

  function mark() {
    clear.hidden = !Object.keys(values()).length;
    for (const field of Object.values(fields)) field.classList.toggle("set", Boolean(field.value));
  }

  function tell() {
    mark();
    changed();
  }

  function set(given) {
    for (const [name, value] of Object.entries(given)) fields[name].value = value;
    tell();
  }

  function offer({ facets, withCounts }) {
    for (const [name, [, all, spell]] of Object.entries(FACETS)) {
      const select = fields[name],
        chosen = select.value;
      const counts = new Map([...(chosen ? [[chosen, 0]] : []), ...Object.entries(facets[name])]);
      const spelled = [...counts.keys()].map(spell);
      const label = (value) =>
        spelled.indexOf(spell(value)) === spelled.lastIndexOf(spell(value)) ? spell(value) : value;
      const options = [...counts].map(([value, count]) =>
        h("option", { value }, label(value), withCounts && ` (${number(count)})`),
      );
      replace(select, h("option", { value: "" }, all), options);
      select.value = chosen;
    }
  }

  const follower = live({
    follows: ["memory", "grants"],
    load: async () => ({
      withCounts: !isSearch(),
      facets: await act("memory", "facets", { ...values(), view_as: state.as }),
    }),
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
  mark();
  return { element, values, set, refresh: follower.refresh };
}
