// A project's branches: what was decided on each, and settling that by hand.

import { addressOf, writeState } from "../../address.js";
import { act } from "../../api.js";
import { h } from "../../dom.js";
import { counted, day } from "../../format.js";
import { live } from "../../live.js";
import { empty, plainButton, tag, whileIncognito } from "../../parts/controls.js";
import { ask } from "../../parts/dialogs.js";
import { memoryCard } from "../../parts/memory.js";
import { offsetIn, pager } from "../../parts/paging.js";

const PAGE = 25;
const memories = (count) => counted(count, "memory", "memories");

/** Shows the memories of the branch in the address, or else of the page's first. */
export function branches({ project, branch: chosen, from }) {
  let offset = offsetIn(from);

  async function load() {
    const found = await act("memory", "list_branches", { project });
    if (offset >= found.branches.length) offset = 0;
    const some = found.branches.slice(offset, offset + PAGE);
    const branch = (some.find((one) => one.name === chosen) ?? some[0])?.name;
    const diff = branch && (await act("memory", "diff_branch", { project, branch }));
    return { ...found, some, branch, diff, offset, limit: PAGE, total: found.branches.length };
  }

  function turnTo(place) {
    offset = place;
    writeState({ part: "branches", from: offset || null }, { project }, true);
    region.refresh();
  }

  function draw(found) {
    if (found.incognito) return whileIncognito();
    const how = "A decision that is made on a git branch stays with it until the branch is merged.";
    if (!found.total) return empty("projects", "No branch has memories of its own", h("p", how));
    const shown = (one) => card(project, one, offset, one.name === found.branch && found.diff);
    return [found.some.map(shown), pager("branches", found, turnTo)];
  }

  const region = live({ follows: ["memory"], load, draw });
  return region;
}

function card(project, { name, state, memories: count, at }, offset, diff) {
  const href = addressOf("projects", { part: "branches", from: offset || null }, { project, branch: name });
  const settle = (label, action, what, done) => {
    const work = async () =>
      `${done}: ${memories((await act("memory", action, { project, branch: name })).ids.length)}.`;
    const confirm = () => ask(`${label}: ${name}`, h("p", what), label, work);
    return plainButton(label, confirm, { class: "quiet", "data-key": `${action}-${name}` });
  };
  const merging = `Its ${memories(count)} will hold on the main line, ahead of older facts. Nothing changes in git.`;
  const dropping = `Its ${memories(count)} will be marked as tried, not merged. Nothing is deleted.`;
  return h(
    "section.card.branch",
    h(
      "div.memory",
      h(
        "div",
        h("h2", diff ? name : h("a", { href, "data-key": `branch-${name}` }, name)),
        h(
          "p.facts",
          state === "open" ? tag("open", "good") : tag("tried, not merged"),
          h("span", memories(count)),
          h("time", { datetime: at }, day(at)),
        ),
      ),
      h(
        "div.deeds",
        settle("Mark as merged", "merge_branch", merging, "Now on the main line"),
        state === "open" && settle("Mark as abandoned", "drop_branch", dropping, "Marked as tried"),
      ),
    ),
    diff && h("ul.list", diff.memories.map(difference)),
  );
}

const difference = ({ memory, replaces }) =>
  h(
    "li",
    memoryCard(memory),
    replaces && h("p.caution.small", "Would replace: ", h("bdi", replaces.text)),
  );
