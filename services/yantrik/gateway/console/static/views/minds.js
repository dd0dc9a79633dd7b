// Minds: who may see what, and what each was given lately.

import { addressOf } from "../address.js";
import { act } from "../api.js";
import { h } from "../dom.js";
import { live } from "../live.js";
import { showAgents } from "../parts/connecting.js";
import { button, empty, heading, plainButton } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { APPROVE, namespacesButton } from "./minds/namespaces.js";
import { recentReads } from "./minds/reads.js";

const COLUMNS = {
  recall_ordinary: "Ordinary",
  recall_health: "Health",
  recall_finance: "Finance",
  recall_private: "Private",
};
const RECALL_COLUMN_COUNT = Object.keys(COLUMNS).length + 1; // one more for household

export function minds(state) {
  return [
    heading(
      "Minds",
      "Taking a grant away applies at once. Giving one waits until you approve it.",
      plainButton("Connect an agent", showAgents),
    ),
    live({ follows: ["grants"], load: () => act("grants", "show_grants"), draw: grid }),
    recentReads(state),
  ];
}

function grid({ minds: all, flags, damage, warnings, advisory, file }) {
  const names = Object.keys(flags),
    title = (flag) => COLUMNS[flag] ?? flag;
  const row = (mind) =>
    h(
      "tr",
      h(
        "th",
        { scope: "row" },
        h("b", mind.name),
        h(
          "a",
          {
            href: addressOf("memories", {}, { as: mind.name }),
            "aria-label": `View as ${mind.name}`,
            "data-key": mind.name,
          },
          "View as",
        ),
      ),
      names.map((flag) => h("td", cell(mind, flag, flags[flag]), narrowLabel(title(flag)))),
      h("td", narrowLabel("Namespaces"), namespacesButton(mind)),
      ["May see", "May do"].map((text) => h("td.group", { "aria-hidden": "true" }, text)),
    );
  const waiting = all
    .filter((mind) => mind.waiting.length)
    .map((mind) => `${mind.name}: ${mind.waiting.join(", ")}`);
  return [
    damage && h("p.notice.bad", `Every mind is denied. ${damage}`),
    warnings.map((warning) => h("p.notice.warn", warning)),
    waiting.length > 0 &&
      h(
        "p.notice.warn",
        `Not yet in effect. ${waiting.join("; ")}. To approve, run in a terminal: `,
        h("code", APPROVE),
        !advisory && ". It asks for your password.",
      ),
    all.length
      ? h(
          "div.card.scrolls",
          h(
            "table.grid.grants",
            h(
              "thead",
              h(
                "tr.groups",
                h("td"),
                h("th", { colspan: RECALL_COLUMN_COUNT }, "May see"),
                h("th", { colspan: names.length - RECALL_COLUMN_COUNT }, "May do"),
                h("td"),
              ),
              h(
                "tr",
                h("th", "Mind"),
                names.map((flag) =>
                  h("th.sentence", { title: `${flag}: ${flags[flag]}` }, title(flag)),
                ),
                h("th", "Namespaces"),
              ),
            ),
            h("tbody", all.map(row)),
          ),
        )
      : empty("minds", "There are no minds", h("pre", "yantrik connect")),
    h(
      "p.muted.small",
      "The grid edits ",
      h("code", file),
      ". Add a mind with ",
      h("code", "yantrik connect"),
      " or ",
      h("code", "yantrik mind add"),
      ". ",
      advisory
        ? "Without systemd there is no sandbox, so grants are advisory."
        : "Grants bind an agent only if it cannot act as you, as under yantrik mind run.",
    ),
  ];
}

/** On a narrow screen each mind is a block, and these stand in for the table's headings. */
const narrowLabel = (text) => h("span.column.sentence", { "aria-hidden": "true" }, text);

function cell(mind, grant, meaning) {
  const held = mind.grants.includes(grant),
    waits = mind.waiting.includes(grant),
    on = !(held || waits);
  async function flip() {
    await act("shell", "set_grant", { mind: mind.name, grant, on });
    return on ? `That waits for: ${APPROVE}` : `${mind.name} may not ${meaning}.`;
  }
  return button(!on && icon(held ? "yes" : "waiting"), flip, {
    class: "cell",
    role: "checkbox",
    "aria-checked": waits ? "mixed" : String(held),
    "aria-label": `${mind.name}: ${grant}`,
    title: `${waits ? "Waits for approval" : held ? "May" : "May not"}: ${meaning}`,
    "data-key": `${mind.name}-${grant}`,
  });
}
