// Minds: who may see what, and what each was given lately.

import { act } from "../api.js";
import { h } from "../dom.js";
import { counted, moment } from "../format.js";
import { live } from "../live.js";
import {
  button,
  empty,
  heading,
  plainButton,
  section,
  tag,
  whileIncognito,
} from "../parts/controls.js";
import { ask } from "../parts/dialogs.js";
import { icon } from "../parts/icons.js";

const APPROVE = "yantrik grants approve";
const COLUMNS = {
  recall_ordinary: "Ordinary",
  recall_health: "Health",
  recall_finance: "Finance",
  recall_private: "Private",
};
const RECALL_COLUMN_COUNT = Object.keys(COLUMNS).length + 1; // one more for household

export function minds() {
  return [
    heading("Minds", "Taking a grant away applies at once. Giving one waits for your password."),
    live({ follows: ["grants"], load: () => act("grants", "show_grants"), draw: grid }),
    live({ load: loadReads, draw: drawReads }),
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
            href: `#/memories?as=${encodeURIComponent(mind.name)}`,
            "aria-label": `View as ${mind.name}`,
            "data-key": mind.name,
          },
          "View as",
        ),
      ),
      names.map((flag) => h("td", cell(mind, flag, flags[flag]))),
      h("td", namespaces(mind)),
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
        `Not yet in effect. ${waiting.join("; ")}. To let it, run in a terminal: `,
        h("code", APPROVE),
      ),
    all.length
      ? h(
          "div.card.scrolls",
          h(
            "table.grid",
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
        ? "Without systemd there is no password and no sandbox, so grants are advisory."
        : "Grants bind an agent only if it cannot act as you, as under yantrik mind run.",
    ),
  ];
}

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

function namespaces(mind) {
  function edit() {
    const wanted = mind.in_file?.namespaces ?? null;
    const names = h(
      "textarea",
      { rows: 4, "aria-label": "Namespaces", disabled: !wanted },
      (wanted ?? ["default"]).join("\n"),
    );
    const every = h("input", {
      type: "checkbox",
      checked: !wanted,
      onchange: () => (names.disabled = every.checked),
    });
    const content = [
      h("label.row", every, "Every namespace"),
      h("p.muted", "Or only these, one a line. The household namespace has its own grant."),
      names,
    ];
    ask(`Namespaces of ${mind.name}`, content, "Save", async () => {
      const listed = names.value
        .split("\n")
        .map((name) => name.trim())
        .filter(Boolean);
      const now = await act("shell", "set_namespaces", {
        mind: mind.name,
        namespaces: every.checked ? null : listed,
      });
      return now.waiting.length ? `Saved. What it gains waits for: ${APPROVE}` : "Saved.";
    });
  }
  const label = mind.namespaces ? mind.namespaces.join(", ") || "none" : "all";
  return plainButton(label, edit, {
    class: "quiet names",
    "aria-label": `Namespaces of ${mind.name}: ${label}`,
    "data-key": `${mind.name}-namespaces`,
  });
}

async function loadReads() {
  return act("memory", "recent_reads", { limit: 10 });
}

function drawReads({ reads, incognito }) {
  if (incognito) return whileIncognito();
  const one = (read) =>
    h(
      "li",
      h(
        "p.facts",
        h("time", moment(read.at)),
        tag(read.action),
        read.total > read.records.length &&
          `and ${read.total - read.records.length} that are gone or not listed`,
      ),
      h(
        "ul.read",
        read.records.map((record) =>
          h("li", { dir: "auto" }, record.record === "fix" && [tag("fix"), " "], record.text),
        ),
      ),
    );
  const fold = ([mind, some]) =>
    h(
      "details.card",
      { "data-key": `reads-${mind}` },
      h(
        "summary",
        { "data-key": `summary-${mind}` },
        h("b", mind),
        h("span.muted", ` last read ${counted(some[0].total, "record")}, ${moment(some[0].at)}`),
      ),
      h("ol.history", some.map(one)),
    );
  return section(
    "Recently read",
    reads.length
      ? [...Map.groupBy(reads, (read) => read.mind)].map(fold)
      : h("p.muted", "No mind has been given a memory since the memory service started."),
  );
}
