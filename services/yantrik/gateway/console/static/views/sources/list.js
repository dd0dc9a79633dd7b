// Each source with its progress, its problems and who sees it.

import { addressOf } from "../../address.js";
import { act } from "../../api.js";
import { h } from "../../dom.js";
import { counted, lastPart, number } from "../../format.js";
import { live } from "../../live.js";
import { button, empty, plainButton, tag, whileIncognito } from "../../parts/controls.js";
import { ask } from "../../parts/dialogs.js";
import { pulse } from "../../pulse.js";
import { addSource } from "./adding.js";
import { audience, audienceFields } from "./audience.js";
import { COMPANION } from "./passages.js";

const CHANGES = { added: "new", removed: "removed", kept_out: "kept out", fixes: "fixes learned" };

/** Returns a loader of the sources, each with its `reading` from the shell, if that runs. */
export function sourceLoader() {
  let listed, revision;
  return async () => {
    const isSilent = pulse.services.shell?.revision === null;
    const shell = isSilent ? null : await act("shell", "source_readings").catch(() => null);
    // Reading and embedding do not always change the memory's revision.
    const now = JSON.stringify([pulse.services.memory?.revision, shell]);
    if (now !== revision || listed.sources.some((one) => one.waiting || one.unclassed))
      [listed, revision] = [await act("memory", "list_sources"), now];
    const sources = listed.sources.map((one) => ({ ...one, reading: shell?.readings[one.id] }));
    return { ...listed, sources, home: shell?.home };
  };
}

/** All the sources, or the one with this id. */
export function sourceList(id) {
  function draw({ sources, incognito, failure, home }) {
    if (incognito) return whileIncognito();
    const shown = sources.filter((one) => !id || one.id === id);
    if (!shown.length) return id ? empty("sources", "That source was removed") : none();
    return [
      !home && h("p.notice.warn", "The shell does not answer, so changes are not being read."),
      failure && h("p.notice.bad", `Embedding has stopped. ${failure}`),
      shown.map((one) => card(one, home, !id)),
    ];
  }
  return live({ needs: "memory", load: sourceLoader(), draw });
}

const none = () =>
  empty(
    "sources",
    "No sources yet",
    h("p", "Add your notes, a project's documents, or an export from ChatGPT or Claude."),
    plainButton("Choose a folder or file", () => addSource()),
  );

export const nameOf = ({ path, agent }) =>
  path === COMPANION
    ? "Conversations with the companion"
    : agent
      ? `Sessions of ${agent}`
      : lastPart(path);

function card(source, home, isLinked) {
  const { id, path, reading } = source,
    isOwn = path === COMPANION;
  const name = h("bdi", nameOf(source));
  const keyed = (deed, tone = "") => ({ class: `quiet ${tone}`, "data-key": `${deed}-${id}` });
  const refresh = () => act("shell", "refresh_source", { source: id });
  const follow = () => act("shell", "add_source", source.agent ? { agent: source.agent } : { path });
  const notes = [
    `${counted(source.passages, "passage")} in ${counted(source.files, isOwn ? "conversation" : "file")}`,
    source.shared && source.hidden > 0 && `a grant is needed for ${number(source.hidden)}`,
    source.namespace !== "default" && `namespace ${source.namespace}`,
  ];
  const href = addressOf("sources", { source: id });
  return h(
    "article.card.source",
    { tabindex: -1, "data-item": true, "data-key": id },
    h(
      "div.memory",
      h(
        "div",
        h("h2", isLinked ? h("a", { href, "data-key": `open-${id}` }, name) : name),
        !isOwn && h("p.muted.small", h("bdi", atHome(path, home))),
        h(
          "p.facts",
          tag(audience(source), source.shared ? "good" : "private"),
          notes.filter(Boolean).map((note) => h("bdi", note)),
        ),
      ),
      h(
        "div.deeds",
        !isOwn && plainButton("Who sees it", () => share(source), keyed("share")),
        source.followed && button("Refresh", refresh, keyed("refresh")),
        !source.followed && !isOwn && button("Read its files", follow, keyed("follow")),
        plainButton("Remove", () => remove(source), keyed("remove", "danger")),
      ),
    ),
    !source.followed && !isOwn && h("p.caution.small", "Its files are not being read."),
    progress(source) || outcome(source),
    reading?.problem && h("p.notice.warn", reading.problem),
    source.problems_total > 0 && problems(source),
  );
}

const atHome = (path, home) => (path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path);

/** A bar for the step that the source is at, or false if it is ready. */
export function progress({ reading, passages, waiting, unclassed }) {
  const bar = (label, value, max) =>
    h("label.progress", h("span", label), h("progress", max ? { value, max } : {}));
  if (reading?.state === "waiting") return bar("Waiting to be read");
  if (reading?.state === "reading") return bar("Reading the files", reading.done, reading.total);
  if (waiting) {
    const label = `Found by words already. ${number(waiting)} to go until it is found by meaning`;
    return bar(label, passages - waiting, passages);
  }
  const label = `Looking for health, money and private parts: ${number(unclassed)} to go`;
  return unclassed > 0 && bar(label, passages - unclassed, passages);
}

function outcome({ reading, passages }) {
  if (!reading?.counts || reading.problem) return false;
  const { redacted, ...counts } = reading.counts;
  const changes = Object.keys(CHANGES)
    .filter((key) => counts[key])
    .map((key) => `${number(counts[key])} ${CHANGES[key]}`);
  return h(
    "p.muted.small",
    passages ? `Up to date: ${changes.join(", ") || "no change"}.` : "It has no text to read.",
    redacted > 0 && ` Secrets were redacted in ${counted(redacted, "passage")}.`,
  );
}

function problems({ id, path, passages, problems: some, problems_total: total }) {
  const row = (one) =>
    h("li", h("b", h("bdi", one.path.slice(path.length + 1) || lastPart(path))), " ", one.problem);
  return h(
    "details.problems",
    { "data-key": `problems-${id}`, open: !passages },
    h("summary.caution", { "data-key": `why-${id}` }, `${counted(total, "file")} not read`),
    h("ul", some.map(row), total > some.length && h("li", `And ${number(total - some.length)} more.`)),
  );
}

function share(source) {
  const fields = audienceFields(source);
  ask(`Who sees ${nameOf(source)}?`, fields.element, "Save", async () => {
    const { shared, sensitivity } = fields.values();
    const saved = await act("memory", "share_source", { source: source.id, shared, sensitivity });
    return `Saved. ${audience(saved)}.`;
  });
}

function remove(source) {
  const what = `This deletes its ${counted(source.passages, "passage")}, and the memories and fixes that were drawn from them, except memories that you confirmed.`;
  const files = source.path === COMPANION ? "There is no other copy." : "Its files stay as they are.";
  async function work() {
    const gone = await act("memory", "remove_source", { source: source.id });
    const kept = gone.kept.length && counted(gone.kept.length, "confirmed memory", "confirmed memories");
    return `Removed ${counted(gone.passages, "passage")}.${kept ? ` Kept ${kept}.` : ""}`;
  }
  ask(`Remove ${nameOf(source)}?`, [h("p", what), h("p.muted", files)], "Remove", work, "danger");
}
