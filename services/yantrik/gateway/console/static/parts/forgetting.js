// The preview before forgetting: what is forgotten, what comes back, and what stays.

import { act } from "../api.js";
import { h } from "../dom.js";
import { counted } from "../format.js";
import { toast } from "./controls.js";

const SHOWN = 2000;
const EXCERPT = 600;

/** `target` has an `id` or a `topic`. */
export async function planFor(target, also = []) {
  const reminders = await act("brain", "reminders").then(
    (found) => found.reminders,
    () => [], // a stopped brain forgets the matching reminders when it starts
  );
  const args = { ...target, also, limit: SHOWN, elsewhere: reminders.map(({ text }) => text) };
  const plan = await (target.topic
    ? act("memory", "forget_topic", args)
    : act("memory", "forget_memory", { ...args, dry_run: true }));
  const going = reminders.filter((_, place) => plan.elsewhere[place] === "repeats");
  return { ...plan, target, also, reminders: going };
}

export async function carryOut({ target, also, fingerprint }) {
  const args = { ...target, also, seen: fingerprint };
  const result = await (target.topic
    ? act("memory", "forget_topic", { ...args, confirm: true })
    : act("memory", "forget_memory", args));
  for (const warning of result.warnings) toast(warning, "warn");
  return `Forgot ${counted(result.forgotten, "memory", "memories and revisions")}. A purge erases the bytes within a minute.`;
}

function entry(text, about) {
  const shown = text.length > EXCERPT ? `${text.slice(0, EXCERPT).toWellFormed()}…` : text;
  return h("blockquote", h("p.text", { dir: "auto" }, shown), about && h("p.facts", about));
}

function reason({ why, writer, project, namespace }) {
  if (why === "copy") return h("bdi", `a copy by ${writer} in ${project ?? namespace}`);
  return why !== "chosen" && h("bdi", why);
}

/** With `take`, each memory that would stay or come back has a button that adds it to the plan. */
export function planView(plan, take) {
  const offer = ({ id }) =>
    take && h("button", { type: "button", onclick: () => take(id) }, "Forget this too");
  const stay = (one) =>
    entry(one.text, [
      h("bdi", `This ${one.kind} ${one.why}.`),
      (one.kind === "memory" && offer(one)) || h("bdi", `To remove it: ${one.remove}`),
    ]);
  const group = (title, entries) =>
    entries.length > 0 && [h("p", h("b", title)), h("div.going", { tabindex: 0 }, entries)];
  return [
    h(
      "div.going",
      { tabindex: 0 },
      plan.matches.map((one) => entry(one.text, reason(one))),
      plan.matching_triples.map((t) => entry(`${t.subject} ${t.predicate} ${t.object}`, "triple")),
      plan.others.map((one) => entry(one.text, one.kind)),
      plan.reminders.map((one) => entry(one.text, "reminder")),
    ),
    h("p.muted", extent(plan)),
    group(
      "Current again afterwards",
      plan.returns.map((one) => entry(one.text, offer(one))),
    ),
    group("Not forgotten with it", plan.stays.map(stay)),
    plan.warnings.map((warning) => h("p.notice.warn", warning)),
  ];
}

function extent({ total, triples, fixes, activity, reminders, target }) {
  const parts = [
    counted(total, "memory", "memories"),
    triples && counted(triples, "triple"),
    fixes && counted(fixes, "fix", "fixes"),
    activity && counted(activity, "captured event"),
    reminders.length && counted(reminders.length, "reminder"),
  ];
  return `That is ${parts.filter(Boolean).join(", ")}, from every agent and every backup here. Agents cannot store ${target.topic ? "the topic" : "it"} again. This cannot be undone. Your files in the Notes app stay as they are.`;
}
