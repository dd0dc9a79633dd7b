// How a plan to forget is shown: what goes, what comes back, and what stays.

import { h } from "../dom.js";
import { counted, day, lastPart, number, writer } from "../format.js";
import { plainButton } from "./controls.js";

const EXCERPT = 600;
const RECORDS = {
  revision: "an earlier revision",
  passage: "a passage of a source",
  line: "a line of a conversation",
};
const GROUPS = {
  going: "Untick what is to stay",
  returns: "Current again afterwards. Tick to forget it too",
  stays: "Not forgotten with it. Tick to forget it too",
  near: "Close to the topic. Tick to forget it too",
};

export function extent({ total, passages, lines, revisions, triples, fixes, activity, reminders }) {
  const parts = [
    [total - passages - revisions, "memory", "memories"],
    [revisions, "earlier revision"],
    [passages - lines, "passage of a source", "passages of sources"],
    [lines, "line of a conversation", "lines of conversations"],
    [triples, "triple"],
    [fixes, "fix", "fixes"],
    [activity, "captured event"],
    [reminders.length, "reminder"],
  ].filter(([count]) => count);
  return parts.map((part) => counted(...part)).join(", ") || "nothing that is stored now";
}

function reason({ why, writer: by, project, namespace }) {
  if (why === "copy") return `a copy by ${writer(by)} in ${lastPart(project ?? namespace)}`;
  if (why === "words") return "has the topic's words";
  if (why.startsWith("meaning")) return "close in meaning";
  return !/^(chosen|revision|current|said)/.test(why) && why;
}

/** Returns by id what can be ticked. Those `known` from an earlier plan keep their places. */
export function itemsOf(plan, known = new Map()) {
  const items = new Map([...known].map(([id, item]) => [id, { ...item, goes: false }]));
  function add(group, { id, text }, about, fixed = false) {
    const place = known.get(id)?.group ?? group;
    if (!items.get(id)?.goes) items.set(id, { id, text, about, fixed, group: place, goes: group === "going" });
  }
  const about = (row) => [day(row.at), RECORDS[row.record], reason(row)];
  const isOnlyOne = (row) => row.id === plan.args.id && !plan.args.more.length;
  const going = new Set(plan.matches.map((row) => row.id));
  for (const row of plan.matches) add("going", row, about(row), isOnlyOne(row));
  for (const { id, subject, predicate, object, memory_id: from } of plan.matching_triples) {
    const rests = going.has(from);
    const note = rests ? "a triple, which goes with its memory" : "a triple";
    add("going", { id, text: `${subject} ${predicate} ${object}` }, [note], rests);
  }
  for (const row of plan.returns) add("returns", row, about(row));
  for (const one of plan.stays.filter(canGo)) add("stays", one, [`This ${one.kind} ${one.why}.`]);
  for (const row of plan.near ?? []) add("near", row, about(row).slice(0, 2));
  // A triple that was spared with its memory can go only with it.
  const chosen = [...plan.args.keep, ...plan.args.also];
  for (const [id, item] of items)
    if (!item.goes && item.about[0].startsWith("a triple") && !chosen.includes(id)) items.delete(id);
  return items;
}

const canGo = ({ kind }) => kind === "memory" || kind === "passage";

function words(text, about) {
  const shown = text.length > EXCERPT ? `${text.slice(0, EXCERPT).toWellFormed()}…` : text;
  const notes = about.filter(Boolean).map((note) => h("bdi", note));
  return h("span", h("span.text", { dir: "auto" }, shown), h("span.facts", notes));
}

function choice({ id, text, about, goes, fixed }, tick) {
  const onchange = (event) => tick(id, event.target.checked);
  const box = h("input", { type: "checkbox", name: id, checked: goes, disabled: goes && fixed, onchange });
  return h("label.choice", box, words(text, about));
}

const remark = (text, ...about) => h("div.choice.remark", words(text, about));

const group = (title, entries) =>
  entries.length > 0 && [
    title && h("p.small.line", h("b", title), h("span.muted", number(entries.length))),
    h("div.going", { tabindex: 0, role: "group", "aria-label": title || "What goes" }, entries),
  ];

function byMeaning({ closeness }, setCloseness) {
  const onchange = (event) => setCloseness(event.target.checked ? undefined : 1);
  const box = h("input", { type: "checkbox", name: "meaning", checked: closeness !== 1, onchange });
  return h("label.row.small", box, "Include what is close in meaning, without these words");
}

function summary(plan) {
  const held = Object.entries(plan.brain).filter(([name, count]) => count && name !== "reminders");
  const brain = held.map(([name, count]) => `${name}: ${number(count)}`).join(", ");
  return [
    h("b", `This forgets ${extent(plan)}`),
    ", from every agent and every backup here. ",
    brain && `The brain forgets what it holds of it (${brain}). `,
    `Agents cannot store ${plan.topic ? "the topic" : "it"} again. This cannot be undone. `,
    "Your files in the Notes app stay as they are.",
  ];
}

export function planView(plan, items, { tick, showAll, setCloseness }) {
  const ticks = Map.groupBy(items.values(), (item) => item.group);
  const choices = (name) => (ticks.get(name) ?? []).map((item) => choice(item, tick));
  const unlisted = Math.max(plan.total - plan.matches.length, plan.triples - plan.args.limit);
  const others = plan.stays.filter((one) => !canGo(one) && !items.has(one.id));
  return [
    plan.topic && [h("p", "Topic: ", h("b", h("bdi", plan.topic))), byMeaning(plan.args, setCloseness)],
    h("p.muted", { role: "status" }, summary(plan)),
    group(ticks.get("going")?.some((item) => !item.fixed) && GROUPS.going, [
      ...choices("going"),
      ...plan.others.map((one) => remark(one.text, one.kind)),
      ...plan.reminders.map((one) => remark(one.text, "reminder")),
    ]),
    unlisted > 0 && plainButton(`Show the other ${number(unlisted)}`, showAll),
    ["returns", "stays", "near"].map((name) => group(GROUPS[name], choices(name))),
    group(
      "These stay as they are",
      others.map(({ text, id, kind, why, remove }) =>
        remark(text ?? id, `This ${kind} ${why}.`, `To remove it: ${remove}`),
      ),
    ),
    plan.warnings.map((warning) => h("p.notice.warn", warning)),
  ];
}
