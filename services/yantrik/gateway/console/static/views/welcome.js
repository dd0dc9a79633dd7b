// The first visit: from an empty memory to a source and a connected agent.

import { addressOf } from "../address.js";
import { h } from "../dom.js";
import { counted } from "../format.js";
import { live } from "../live.js";
import { agentList, loadAgents } from "../parts/connecting.js";
import { plainButton } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { stateOf } from "../pulse.js";
import { addSource } from "./sources/adding.js";
import { nameOf, progress, sourceLoader } from "./sources/list.js";
import { COMPANION } from "./sources/passages.js";

const STAGE = "yantrik-first-visit"; // "begun" or "over"

/** Begins when the memory is empty, and lasts until an agent is connected or it is dismissed. */
export function firstVisit() {
  const { active, samples, incognito } = stateOf("memory");
  const stage = localStorage.getItem(STAGE);
  if (incognito || stage === "over" || !(stage || active <= samples)) return null;
  localStorage.setItem(STAGE, "begun");
  const loadSources = sourceLoader();

  async function load() {
    const [{ sources }, found] = await Promise.all([loadSources(), loadAgents()]);
    const titles = found.agents.filter((one) => one.connected).map((one) => one.title);
    const connected = [...titles, ...found.others];
    if (connected.length) localStorage.setItem(STAGE, "over");
    return { ...found, connected, sources: sources.filter((one) => one.path !== COMPANION) };
  }

  function dismiss() {
    localStorage.setItem(STAGE, "over");
    guide.closest("main").focus();
    guide.remove();
  }

  const steps = live({
    needs: "shell",
    load,
    draw: (found) => h("ol.first-steps", sourceStep(found), agentStep(found)),
  });
  const guide = h(
    "aside.card.welcome",
    { "aria-label": "Get started" },
    h("div.line", h("h2", "Get started"), plainButton("Dismiss", dismiss, { class: "quiet" })),
    steps,
  );
  return guide;
}

const step = (number, isDone, title, ...content) =>
  h(
    "li",
    h(
      "span.step",
      isDone ? { class: "good", role: "img", "aria-label": "Done" } : {},
      isDone ? icon("yes") : String(number),
    ),
    h("div", h("h3", title), content),
  );

function sourceStep({ sources }) {
  const added = (source) => [
    h(
      "p",
      h("a", { href: addressOf("sources", { source: source.id }) }, nameOf(source)),
      `: ${counted(source.passages, "passage")}`,
      source.problems_total > 0 && `, ${counted(source.problems_total, "file")} not read`,
    ),
    progress(source),
  ];
  const label = sources.length ? "Add another" : "Choose a folder or file";
  return step(
    1,
    sources.length > 0,
    "Add a source",
    sources.length
      ? sources.slice(0, 3).map(added)
      : h("p.muted", "Your notes, documents or a chat export. The files are only read."),
    plainButton(label, () => addSource(), {
      class: !sources.length && "primary",
      "data-key": "add-source",
    }),
  );
}

function agentStep(found) {
  const { connected } = found;
  return step(
    2,
    connected.length > 0,
    "Connect an agent",
    connected.length
      ? h("p", `Connected: ${connected.join(", ")}. What agents keep will show below.`)
      : h("p.muted", "It can then search this memory, and add to it as it works."),
    agentList(found),
  );
}
