// The slash commands. They are the person's own: no model sees one, and none is stored.

import { act } from "../api.js";
import { h } from "../dom.js";
import { plainButton } from "../parts/controls.js";
import { dialog } from "../parts/dialogs.js";
import { forgetMemories, forgetTopic } from "../parts/forgetting.js";
import { stateOf } from "../pulse.js";
import { list } from "./past.js";
import { explain } from "./why.js";

const COMMAND = /^\/([a-z?]+)(?:\s+(.*))?$/is;
const NAMES_SEARCHED = 1000;
const ID = /^((?=.*\d)[0-9a-f]{4,7}|[0-9a-f]{8,16})$/i;

const missing = (error) => (error.status === 404 ? null : Promise.reject(error));
const goTo = (page) => () => void (location.hash = `#/${page}`);

async function incognito(words) {
  if (!["", "on", "off"].includes(words.toLowerCase()))
    throw new Error("Write /incognito to switch, or add on or off.");
  const on = words ? words.toLowerCase() === "on" : !stateOf("memory").incognito;
  await act("memory", "incognito", { on });
  return on
    ? "Incognito is on, for every agent: nothing is read or kept until /incognito again."
    : "Incognito is off, and what was said in it is gone.";
}

async function forgetNamed(words, pane) {
  if (!words) {
    const why = await act("shell", "why", { session: pane.session() }).catch(missing);
    if (!why?.stored?.length)
      throw new Error("The last turn stored nothing. Name a topic: /forget the old lease");
    return forgetMemories(why.stored);
  }
  if (ID.test(words) && (await act("memory", "history", { id: words }).catch(missing)))
    return forgetMemories([words]);
  return forgetTopic(words);
}

/** Opens the conversation of that name. Other words are searched for. */
async function resume(words, pane) {
  const { conversations } = words ? await list({ limit: NAMES_SEARCHED }) : { conversations: [] };
  if (conversations.some(({ session }) => session === words)) await pane.resume(words);
  else pane.showPast(words);
}

function help() {
  const row = ([name, [, about]]) => [h("dt", h("code", `/${name}`)), h("dd", about)];
  dialog("Commands", h("dl.arguments", Object.entries(COMMANDS).map(row)));
}

const COMMANDS = {
  why: [(words, pane) => explain(pane.session(), words === "all"), "What went into the last turn"],
  forget: [forgetNamed, "What the last turn stored, or an id or a topic"],
  incognito: [incognito, "Turn incognito on or off"],
  conversations: [(words, pane) => pane.showPast(words), "List or search past ones"],
  resume: [resume, "Go on with a past one"],
  clear: [(_, pane) => pane.clear(), "Start a new conversation"],
  urges: [goTo("brain"), "Notices and reminders"],
  approve: [goTo("review"), "Requests for approval"],
  help: [help, "The list of commands"],
};

/** Returns a button for each command that starts as `text` does. It calls `choose`. */
export const offers = (text, choose) =>
  Object.entries(COMMANDS)
    .filter(([name]) => text && `/${name}`.startsWith(text.toLowerCase()))
    .map(([name, [, about]]) =>
      plainButton([h("code", `/${name}`), about], () => choose(`/${name} `), { class: "quiet" }),
    );

export const isCommand = (text) => COMMAND.test(text);

/** Runs a command, and returns what to tell the person, if anything. */
export async function run(text, pane) {
  const [, typed, words = ""] = text.match(COMMAND);
  const name = typed === "?" ? "help" : typed.toLowerCase();
  if (!Object.hasOwn(COMMANDS, name)) throw new Error(`There is no /${typed}. Try /help.`);
  return COMMANDS[name][0](words.trim(), pane);
}
