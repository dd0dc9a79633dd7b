// Who may see a source: in words, and as the fields that set it.

import { h, replace } from "../../dom.js";
import { lastPart } from "../../format.js";

const CLASSES = {
  ordinary: "Judge each passage by itself",
  health: "All of it is about health",
  finance: "All of it is about money",
  private: "All of it is private",
};

export function audience({ shared, project, sensitivity }) {
  if (!shared) return "Only you see it";
  const grant = sensitivity === "ordinary" ? "" : ` with the grant for ${sensitivity}`;
  return `Agents${project ? ` in ${lastPart(project)}` : ""}${grant} see it`;
}

/** For a new source, `offer(project)` adds the choice of the repository that it lies in. */
export function audienceFields({ shared = false, project, sensitivity = "ordinary" } = {}) {
  const choice = (value, label, checked) =>
    h("label.pick", h("input", { type: "radio", name: "audience", value, checked }), label);
  const inProject = (path) => `Me, and agents that work in ${lastPart(path)}`;
  const alone = choice("alone", "Only me", !shared),
    offered = h("div");
  const classes = h(
    "select",
    Object.entries({ [sensitivity]: sensitivity, ...CLASSES }).map(([value, label]) =>
      h("option", { value, selected: value === sensitivity }, label),
    ),
  );
  const element = h(
    "fieldset.audience",
    h("legend", "Who may see it"),
    alone,
    offered,
    choice("shared", project ? inProject(project) : "Me and my agents", shared),
    h("label.row", h("span.muted", "Health, money and private parts need a grant."), classes),
  );
  const chosen = () => element.querySelector("input:checked")?.value;
  let offeredFor = null;
  return {
    element,
    offer(path) {
      if (path === offeredFor) return;
      replace(offered, (offeredFor = path) && choice("project", inProject(path)));
      if (!chosen()) alone.firstChild.checked = true;
    },
    values: () => ({
      shared: chosen() !== "alone",
      in_project: chosen() === "project",
      sensitivity: classes.value,
    }),
  };
}
