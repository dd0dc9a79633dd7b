// Projects: the list of them, and one project's handoff, decisions, patterns, branches and fixes.

import { addressOf, writeState } from "../address.js";
import { act } from "../api.js";
import { h } from "../dom.js";
import { counted, lastPart, moment } from "../format.js";
import { live } from "../live.js";
import { showAgents } from "../parts/connecting.js";
import { empty, heading, plainButton, whileIncognito } from "../parts/controls.js";
import { memoryCard } from "../parts/memory.js";
import { loadPage, offsetIn, pager } from "../parts/paging.js";
import { fixCard } from "./fixes.js";
import { branches } from "./projects/branches.js";
import { handoff, patterns } from "./projects/work.js";

const PAGE = 25;
const PARTS = { handoff, decisions, patterns, branches, fixes };

export function projects(state) {
  const { project } = state;
  if (!project) {
    return [
      heading(
        "Projects",
        "Where work stopped in each repository, whichever agent did it.",
        plainButton("Connect an agent", showAgents),
      ),
      paged("projects", "list_projects", state, list),
    ];
  }
  const part = Object.hasOwn(PARTS, state.part) ? state.part : "handoff";
  const link = (name) =>
    h(
      "a",
      {
        href: addressOf("projects", { part: name }, { project }),
        "aria-current": name === part && "page",
      },
      name[0].toUpperCase() + name.slice(1),
    );
  return [
    h("a.up", { href: addressOf("projects") }, "All projects"),
    heading(h("bdi", lastPart(project)), h("bdi", project)),
    h("nav.switcher.tabs", { "aria-label": "Parts of the project" }, Object.keys(PARTS).map(link)),
    PARTS[part](state),
  ];
}

/** A list whose page is kept in the address. */
function paged(name, action, { project, part, from }, draw) {
  let offset = offsetIn(from);
  function turnTo(place) {
    offset = place;
    writeState({ part, from: offset || null }, { project }, true);
    region.refresh();
    region.closest("main").scrollTop = 0;
  }
  const region = live({
    follows: ["memory"],
    load: () => loadPage((page) => act("memory", action, { project, ...page }), offset, PAGE),
    draw: (found) => (found.incognito ? whileIncognito() : [draw(found), pager(name, found, turnTo)]),
  });
  return region;
}

function list(found) {
  if (!found.total) {
    const how = "A project appears when a connected agent works in it.";
    return empty("projects", "No projects yet", h("p", how));
  }
  const row = ({ path, other_paths: others, memories, fixes, at }) => {
    const notes = [
      at && `last worked in ${moment(at)}`,
      counted(memories, "memory", "memories"),
      counted(fixes, "fix", "fixes"),
      others.length && `also at ${others.join(", ")}`,
    ];
    return h(
      "a.opens",
      { href: addressOf("projects", {}, { project: path }), "data-item": true, "data-key": path },
      h("h3", h("bdi", lastPart(path))),
      h("p.muted.small", h("bdi", path)),
      h("p.facts", notes.filter(Boolean).map((note) => h("bdi", note))),
    );
  };
  return h("div.list", found.projects.map(row));
}

function decisions(state) {
  const how = "Tell an agent what you have decided, or start a line of a prompt with “Decision:”.";
  return paged("decisions", "project_decisions", state, ({ memories }) =>
    memories.length
      ? h("div.list", memories.map((memory) => memoryCard(memory)))
      : empty("memories", "No decisions yet", h("p", how)),
  );
}

function fixes(state) {
  const how = "They are learned when a command fails here and later succeeds.";
  return paged("fixes", "project_fixes", state, (found) =>
    found.total ? found.fixes.map(fixCard) : empty("fixes", "No fixes yet", h("p", how)),
  );
}
