// The dialog that adds a source, with a way to walk through this machine's folders.

import { act } from "../../api.js";
import { h, replace } from "../../dom.js";
import { lastPart } from "../../format.js";
import { loadAgents } from "../../parts/connecting.js";
import { plainButton } from "../../parts/controls.js";
import { ask } from "../../parts/dialogs.js";
import { icon } from "../../parts/icons.js";
import { audienceFields } from "./audience.js";

const PAGE = 200; // as the shell lists them

export function addSource() {
  const fields = audienceFields(),
    chooser = pathChooser(fields.offer);
  ask("Add a source", [chooser.element, sessions(), fields.element], "Add", async () => {
    const args = { path: chooser.value(), ...chosen(fields) };
    const known = (await act("memory", "list_sources")).sources;
    const [added] = (await act("shell", "add_source", args)).sources;
    const name = lastPart(added.path);
    return known.some((one) => one.id === added.id)
      ? `${name} was a source already. It is read again, and seen as you have now chosen.`
      : `Added ${name}. It is being read.`;
  });
}

/** A button for each installed agent whose sessions can be read. */
function sessions() {
  const row = h("p.row.small", { hidden: true }, h("span.muted", "Or the sessions of"));
  const offer = (agent) =>
    plainButton(agent.title, () => (row.closest("dialog").close(), addSessions(agent)));
  const show = ({ agents }) => {
    row.append(...agents.filter((agent) => agent.found && agent.readable).map(offer));
    row.hidden = row.children.length === 1;
  };
  loadAgents().then(show, () => {}); // the chooser says why the shell does not answer
  return row;
}

function addSessions({ name, title }) {
  const fields = audienceFields();
  const about = "Past and future ones. If you share them, agents find each only in its own project.";
  ask(`Add the sessions of ${title}`, [h("p", about), fields.element], "Add", async () => {
    await act("shell", "add_source", { agent: name, ...chosen(fields) });
    return `Added the sessions of ${title}. They are being read.`;
  });
}

/** Adding a source again must not lower its class. */
function chosen(fields) {
  const { sensitivity, ...rest } = fields.values();
  return sensitivity === "ordinary" ? rest : { ...rest, sensitivity };
}

function pathChooser(onProject) {
  let latest = 0,
    timer;
  const field = h("input", {
    required: true,
    spellcheck: "false",
    placeholder: "Choose below, or type a path",
    oninput() {
      clearTimeout(timer);
      timer = setTimeout(() => show(field.value || "~", { isTyped: true }), 250);
    },
  });
  const crumbs = h("nav.crumbs", { "aria-label": "Folders above" }),
    list = h("ul.entries", { "aria-label": "In this folder", tabindex: 0 }),
    fault = h("p.caution.small", { role: "status" });

  async function show(path, { offset = 0, isTyped = false } = {}) {
    const mine = ++latest;
    const found = await act("shell", "list_folder", { path, offset }).catch((error) => error);
    if (mine !== latest) return;
    // A path that is half typed does not exist yet.
    fault.textContent = found instanceof Error && !(isTyped && found.status === 404) ? found.message : "";
    if (found instanceof Error) return;
    const hadFocus = [list, crumbs].some((part) => part.contains(document.activeElement));
    const rows = found.entries.map((entry) => row(found.folder, entry));
    const next = () => show(found.folder, { offset: offset + PAGE });
    if (found.more) rows.push(h("li", plainButton("Show more", next)));
    if (offset) list.lastChild.replaceWith(...rows);
    else replace(list, rows.length ? rows : h("li.muted", "No folders or documents are here."));
    if (!offset) list.scrollTop = 0;
    replace(crumbs, trail(found.folder));
    onProject(found.project);
    if (hadFocus) list.focus();
  }

  function open(path) {
    field.value = path;
    show(path);
  }

  function row(folder, { name, is_folder: isFolder }) {
    const path = `${folder === "/" ? "" : folder}/${name}`;
    function choose({ currentTarget, detail }) {
      if (detail > 1) return; // the first click has put another entry under the pointer
      if (isFolder) return open(path);
      field.value = path;
      for (const one of list.querySelectorAll("[aria-current]")) one.ariaCurrent = null;
      currentTarget.ariaCurrent = "true";
    }
    return h("li", plainButton([icon(isFolder ? "folder" : "sources"), h("bdi", name)], choose));
  }

  function trail(folder) {
    const names = folder.split("/").filter(Boolean);
    const step = (name, depth) =>
      plainButton(name, () => open(`/${names.slice(0, depth).join("/")}`), { class: "quiet" });
    return ["Computer", ...names].map(step);
  }

  show("~");
  const label = h("label", h("span", "A folder, a file or a zip on this machine"), field);
  return {
    element: h("div.chooser", label, crumbs, list, fault),
    value: () => field.value,
  };
}
