// Connecting a coding agent: in the page, or by one command where that needs the password.

import { act } from "../api.js";
import { h } from "../dom.js";
import { counted } from "../format.js";
import { live } from "../live.js";
import { button, tag } from "./controls.js";
import { ask, dialog } from "./dialogs.js";

export const loadAgents = () => act("shell", "list_agents");

export function showAgents() {
  dialog("Connect an agent", live({ needs: "shell", load: loadAgents, draw: agentList }));
}

/** The installed agents, and the others on request. */
export function agentList({ agents }) {
  const isHere = (agent) => agent.found || agent.connected;
  const [here, others] = [agents.filter(isHere), agents.filter((agent) => !isHere(agent))];
  return [
    here.length
      ? h("ul.agents", here.map(row))
      : h("p.muted", "No coding agent was found on this machine."),
    others.length > 0 &&
      h(
        "details.small",
        { "data-key": "other-agents" },
        h("summary.muted", { "data-key": "show-other-agents" }, "Agents that were not found"),
        h("ul.agents", others.map(row)),
      ),
  ];
}

const row = (agent) =>
  h(
    "li.line",
    h("span", agent.title),
    agent.connected
      ? tag("connected", "good")
      : button("Connect", () => offer(agent), {
          "aria-label": `Connect ${agent.title}`,
          "data-key": `connect-${agent.name}`,
        }),
  );

async function offer({ name, title }) {
  const plan = await act("shell", "connect_agent", { agent: name, dry_run: true });
  if (plan.needs_password) return byCommand(name, title, plan);
  const sessions = h("input", { type: "checkbox" });
  const choice =
    plan.sessions > 0 &&
    h(
      "label.pick",
      sessions,
      `Also bring in its ${counted(plan.sessions, "past session")}, and new ones. Agents find each only in its own project.`,
    );
  ask(`Connect ${title}`, [changes(name, plan), choice], "Connect", async () => {
    const { notes } = await act("shell", "connect_agent", { agent: name });
    if (sessions.checked) await act("shell", "add_source", { agent: name, shared: true });
    dialog(`${title} is connected`, notes.map((note) => h("p", note)));
    return `Connected ${title}.`;
  });
}

function byCommand(name, title, plan) {
  const command = `yantrik connect ${name}`;
  const copy = async () => (await navigator.clipboard.writeText(command), "Copied.");
  const waiting = () => [
    h("p", "Giving an agent access needs your password. Run this in a terminal:"),
    h("div.line", h("pre", command), button("Copy", copy)),
    h("p.muted.small", "This page notices when it is done."),
    changes(name, plan),
  ];
  const done = () => [
    h("p.notice.good", { role: "status" }, `${title} is connected.`),
    plan.notes.map((note) => h("p", note)),
  ];
  const load = async () => (await loadAgents()).agents.find((one) => one.name === name).connected;
  const draw = (isDone) => (isDone ? done() : waiting());
  dialog(`Connect ${title}`, live({ needs: "shell", load, draw }));
}

function changes(name, plan) {
  const mind = plan.adds_mind
    ? `It becomes the mind ${name}. It may read ordinary memories, add memories and forget its own. It cannot read about your health, money or private matters.`
    : `The mind ${name} keeps its grants.`;
  const tagOf = (line) => ({ "+": "ins", "-": "del" })[line[0]] ?? "span.muted";
  const file = ({ path, action, diff }) =>
    h(
      "details.small",
      h("summary", action === "create" ? "Creates " : "Changes ", h("code", path)),
      h("pre.diff", diff.map((line) => h(tagOf(line), `${line}\n`))),
    );
  return [
    h("p", mind),
    plan.records && h("p", "Its hooks record your prompts, and its commands and edits."),
    plan.files.map(file),
    h("p.muted.small", "To undo it all: ", h("code", `yantrik disconnect ${name}`)),
  ];
}
