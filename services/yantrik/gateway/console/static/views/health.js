// Health: the services, the disk, and the purger's receipts.

import { act } from "../api.js";
import { h } from "../dom.js";
import { counted, moment, number } from "../format.js";
import { live } from "../live.js";
import { heading, section, tag } from "../parts/controls.js";
import { pulse, stateOf } from "../pulse.js";

export function health() {
  const findings = () =>
    pulse.trouble
      ? Promise.reject(new Error(pulse.trouble))
      : Object.keys(pulse.services)
          .sort()
          .map((name) => ({ name, ...stateOf(name).health }));
  return [
    heading("Health", "Whether all works, and whether what was forgotten is gone."),
    live({ load: findings, draw: (all) => section("Services", h("div.tiles", all.map(service))) }),
    live({ load: () => act("shell", "storage"), draw: (found) => [disk(found), purges(found)] }),
  ];
}

function service({ name, ok, summary, warning }) {
  return h(
    "article.card",
    h("h3.line", h("span.sentence", name), ok ? tag("working", "good") : tag("failing", "bad")),
    h("p.muted", summary),
    warning && h("p.text.caution.small", warning),
  );
}

function disk({ persistent, encrypted, summary, state, version }) {
  return section(
    "Persistence",
    h(
      "article.card",
      h(
        "p.row",
        persistent ? tag("outlasts a reboot", "good") : tag("lost at shutdown", "bad"),
        encrypted !== null && (encrypted ? tag("encrypted", "good") : tag("not encrypted", "warn")),
      ),
      h("p", "The state of Yantrik ", version, " in ", h("code", state), ` is ${summary}.`),
      !persistent && h("p.muted", "To keep it, see ", h("code", "yantrik persistence --help")),
    ),
  );
}

function purges({ receipts, last_purge: last }) {
  const failed = last && !last.ok && last.id !== receipts[0]?.id;
  const all = failed ? [last, ...receipts] : receipts;
  return section(
    "Purge receipts",
    all.length
      ? all.map(receipt)
      : h(
          "p.muted",
          "Nothing has been erased yet. Within a minute of a forget, a purge rewrites the files, searches their bytes, and leaves its receipt here.",
        ),
  );
}

function receipt({
  id,
  started_at: at,
  ok,
  outcome,
  summary,
  erased,
  checked,
  hits,
  stays = [],
  out_of_reach: beyond,
}) {
  const tally = Object.entries(erased)
    .map(([what, count]) => `${what.replaceAll("_", " ")}: ${number(count)}`)
    .join(", ");
  const files = checked.map(({ path, bytes }) => `${path}  ${number(bytes)} bytes`).join("\n");
  return h(
    "details.card",
    { "data-key": id },
    h(
      "summary",
      { "data-key": `summary-${id}` },
      tag(outcome, outcome === "held" ? "warn" : ok ? "good" : "bad"),
      " ",
      h("b", moment(at)),
      " ",
      h("span.muted", tally),
    ),
    h("p", summary),
    hits.length > 0 && [
      h("h4", "Still found in"),
      h("pre", hits.map((hit) => hit.path).join("\n")),
    ],
    stays.length > 0 &&
      h(
        "ul.read",
        stays.map((one) => h("li", `The ${one.kind} ${one.id} ${one.why}: ${one.remove}`)),
      ),
    checked.length > 0 && [h("h4", `${counted(checked.length, "file")} searched`), h("pre", files)],
    h("h4", "Out of reach"),
    h(
      "ul.read",
      beyond.map((place) => h("li", place)),
    ),
  );
}
