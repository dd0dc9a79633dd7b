// What a project's activity shows: where work stopped, and the commands that pass.

import { act } from "../../api.js";
import { h } from "../../dom.js";
import { counted, day, moment, number, writer } from "../../format.js";
import { live } from "../../live.js";
import { empty, section, tag, whileIncognito } from "../../parts/controls.js";

const SECTIONS = {
  last_session: "The last session",
  failing: "Failing",
  left_to_do: "Left to do",
  git_since: "Commits since then",
};

const about = (project, action, draw) =>
  live({
    follows: ["memory"],
    load: () => act("memory", action, { project }),
    draw: (found) => (found.incognito ? whileIncognito() : draw(found)),
  });

export const handoff = ({ project }) =>
  about(project, "project_handoff", (found) => {
    const told = Object.entries(SECTIONS).filter(([key]) => found[key].length);
    if (!told.length) {
      const why = "No connected agent has worked here in the last 30 days.";
      return empty("projects", "Nothing to hand off", h("p", why));
    }
    return [
      h(
        "p.muted",
        "The next agent to start here is told this, with the decisions and patterns.",
        found.branch && [" Work was last on the branch ", h("b", found.branch), "."],
      ),
      told.map(([key, title]) => section(title, h("ul.list", { class: key }, found[key].map(line)))),
    ];
  });

function line({ text, day: date, writer: by, flags }) {
  const parts = text.split(/`([^`]+)`/).map((part, place) => (place % 2 ? h("code", part) : part));
  return h(
    "li",
    h("p.text", { dir: "auto" }, parts),
    h("p.facts", h("time", day(date)), h("bdi", `from ${writer(by)}`), flags.map((flag) => tag(flag))),
  );
}

export const patterns = ({ project }) =>
  about(project, "patterns", (found) => {
    const how = "Commands that set up, build, test, lint or run it show here once they have passed.";
    const withdrawn = `${counted(found.withdrawn, "command")} began to fail, and will be back on passing.`;
    return [
      found.patterns.length
        ? h("ul.list", found.patterns.map(pattern))
        : empty("fixes", "No command has passed here yet", h("p", how)),
      found.withdrawn > 0 && h("p.notice.warn", withdrawn),
    ];
  });

const pattern = ({ purpose, command, folder, successes, failures, at }) =>
  h(
    "li.pattern",
    h("b.sentence", purpose),
    h(
      "div",
      h("code", command),
      h(
        "p.facts",
        folder && h("bdi", `in ${folder}`),
        h("span", `passed ${number(successes)} of ${number(successes + failures)}`),
        h("time", { datetime: at }, `last on ${moment(at)}`),
      ),
    ),
  );
