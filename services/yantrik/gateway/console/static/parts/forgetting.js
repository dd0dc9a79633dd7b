// Forgetting: the preview in which each item can be spared or added, and the dialogs around it.

import { act } from "../api.js";
import { h, replace } from "../dom.js";
import { stateOf } from "../pulse.js";
import { toast } from "./controls.js";
import { ask } from "./dialogs.js";
import { exists } from "./editing.js";
import { extent, itemsOf, planView } from "./plan.js";

const FIRST_SHOWN = 2000;

/** Calls the action that fits `args`, which hold an `id` or a `topic`. */
const run = (args, forGood) =>
  args.topic
    ? act("memory", "forget_topic", { ...args, confirm: forGood })
    : act("memory", "forget_memory", { ...args, dry_run: !forGood });

async function planFor(args) {
  // A stopped brain forgets what matches when it starts.
  const [{ reminders = [] }, { counts = {} }] = await Promise.all([
    act("brain", "reminders").catch(() => ({})),
    args.topic ? act("brain", "about_topic", { topic: args.topic }).catch(() => ({})) : {},
  ]);
  const plan = await run({ ...args, elsewhere: reminders.map(({ text }) => text) }, false);
  const going = reminders.filter((_, place) => plan.elsewhere[place] === "repeats");
  return { ...plan, args, reminders: going, brain: counts };
}

function argumentsOf({ topic, closeness, named, keep, also, limit }) {
  const [id, ...more] = named.filter((one) => !keep.includes(one));
  return { ...(topic ? { topic, closeness } : { id, more }), keep, also, limit };
}

/** Returns the choices with one more item forgotten, or spared. */
function withItem(choices, id, goes) {
  const [keep, also] = [choices.keep, choices.also].map((ids) => ids.filter((one) => one !== id));
  if (!goes) keep.push(id);
  else if (!choices.keep.includes(id) || choices.added.includes(id)) also.push(id);
  return { ...choices, keep, also, added: [...choices.added, ...also] };
}

/**
 * Previews forgetting `{id}`, `{ids}` or `{topic}`. Resolves to the preview's `element`, and to
 * `carryOut`, which forgets just what the preview shows and returns a message.
 */
export async function planChooser({ id, ids = [id], topic }) {
  const named = topic ? [] : ids;
  let choices = { topic, named, keep: [], also: [], added: [], limit: FIRST_SHOWN };
  let plan = await planFor(argumentsOf(choices));
  let [planned, pending, items] = [choices, null, itemsOf(plan)];
  const element = h("div.plan");

  function draw() {
    const focused = element.contains(document.activeElement) && document.activeElement.name;
    const scrolled = [...element.querySelectorAll(".going")].map((list) => list.scrollTop);
    replace(element, planView(plan, items, deeds));
    element.querySelectorAll(".going").forEach((list, n) => (list.scrollTop = scrolled[n] ?? 0));
    if (focused) element.querySelector(`[name="${focused}"]`)?.focus({ preventScroll: true });
  }

  async function replan(wanted, known) {
    choices = wanted;
    element.ariaBusy = "true";
    const found = await planFor(argumentsOf(wanted)).catch((error) => error);
    if (choices !== wanted) return;
    if (found instanceof Error) {
      toast(found.message, "bad");
      choices = planned;
    } else [plan, planned, items] = [found, wanted, itemsOf(found, known)];
    element.ariaBusy = null;
    draw();
  }

  const change = (wanted, known) => (pending = replan(wanted, known));
  const deeds = {
    tick: (one, goes) => change(withItem(choices, one, goes), items),
    showAll: () => change({ ...choices, limit: 1e6 }, items),
    setCloseness: (closeness) => change({ ...choices, closeness }, stillChosen()),
  };
  const stillChosen = () =>
    new Map([...items].filter(([one]) => [...choices.keep, ...choices.also].includes(one)));

  async function carryOut() {
    const ticked = new Set([...element.querySelectorAll("input:checked")].map((box) => box.name));
    const asked = choices;
    await pending;
    if (asked !== planned || plan.matches.some((one) => !ticked.has(one.id)))
      throw new Error("The preview has changed. Look at it again.");
    try {
      const result = await run({ ...plan.args, seen: plan.fingerprint }, true);
      for (const warning of result.warnings) toast(warning, "warn");
      const gone = extent({ ...result, reminders: plan.reminders });
      return `Forgot ${gone}. A purge erases the bytes within a minute.`;
    } catch (error) {
      await change({ ...choices }, stillChosen());
      throw error;
    }
  }

  draw();
  return { element, carryOut };
}

async function askToForget(title, target, done = () => {}) {
  const { element, carryOut } = await planChooser(target);
  const work = async () => {
    const said = await carryOut();
    done();
    return said;
  };
  const isThere = async () => (target.topic ? !stateOf("memory").incognito : exists(target.ids[0]));
  ask(title, element, "Forget for good", work, "danger", isThere);
  // So that Enter, pressed once too often, forgets nothing.
  element.closest("form").querySelector("footer button").focus({ preventScroll: true });
  element.closest("dialog").scrollTop = 0;
}

export const forgetTopic = (topic) => askToForget("Forget this topic?", { topic });

/** `done` is called once they are forgotten. */
export const forgetMemories = (ids, done) =>
  askToForget(ids.length === 1 ? "Forget this memory?" : "Forget these memories?", { ids }, done);
