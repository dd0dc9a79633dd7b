// Choosing the namespaces that a mind is confined to.

import { act } from "../../api.js";
import { h } from "../../dom.js";
import { counted } from "../../format.js";
import { attempt, plainButton } from "../../parts/controls.js";
import { ask } from "../../parts/dialogs.js";

export const APPROVE = "yantrik grants approve";

export function namespacesButton(mind) {
  const label = mind.namespaces ? mind.namespaces.join(", ") || "none" : "all";
  return plainButton(label, ({ detail }) => detail < 2 && attempt(() => edit(mind)), {
    class: "quiet names",
    "aria-label": `Namespaces of ${mind.name}: ${label}`,
    "data-key": `${mind.name}-namespaces`,
  });
}

async function edit(mind) {
  const wanted = mind.in_file?.namespaces ?? null;
  const ticked = wanted ?? ["default"];
  // Grants can be narrowed even while the memory service is down.
  const facets = await act("memory", "facets").catch(() => ({ namespace: {} }));
  const counts = new Map(Object.entries(facets.namespace));
  const known = new Set([...ticked, "default", ...counts.keys()]);
  known.delete("household");
  const choice = (value) =>
    h(
      "label.row",
      h("input", { type: "checkbox", value, checked: ticked.includes(value) }),
      h("bdi", value),
      counts.has(value) && h("span.muted.small", counted(counts.get(value), "memory", "memories")),
    );
  const others = h("textarea", { rows: 2 });
  const some = h(
    "fieldset.namespaces",
    { disabled: !wanted },
    h("legend.muted", "Or only these. The household namespace has its own grant."),
    h("div", [...known].map(choice)),
    h("label", h("span.muted", "Others, with commas between them"), others),
  );
  const onchange = () => (some.disabled = every.checked);
  const every = h("input", { type: "checkbox", checked: !wanted, onchange });

  async function save() {
    const picked = [...some.querySelectorAll(":checked")].map((box) => box.value);
    const typed = others.value.split(/[,;\n，、]/).map((name) => name.trim());
    const namespaces = every.checked ? null : [...new Set([...picked, ...typed])].filter(Boolean);
    const now = await act("shell", "set_namespaces", { mind: mind.name, namespaces });
    return now.waiting.length ? `Saved. What it gains waits for: ${APPROVE}` : "Saved.";
  }
  ask(`Namespaces of ${mind.name}`, [h("label.row", every, "Every namespace"), some], "Save", save);
}
