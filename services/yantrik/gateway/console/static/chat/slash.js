// The slash commands. They are the person's own: no model sees one, and none is stored.

import { act } from "../api.js";
import { forgetMemories, forgetTopic } from "../parts/forgetting.js";
import { stateOf } from "../pulse.js";
import { explain } from "./why.js";

const COMMAND = /^\/([a-z?]+)(?:\s+(.*))?$/is;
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

const COMMANDS = {
  why: (_, pane) => explain(pane.session()),
  forget: forgetNamed,
  incognito,
  clear: (_, pane) => pane.clear(),
  urges: goTo("brain"),
  approve: goTo("review"),
  help: () => `The commands are ${Object.keys(COMMANDS).map((name) => `/${name}`).join(", ")}.`,
};

export const isCommand = (text) => COMMAND.test(text);

/** Runs a command, and returns what to tell the person, if anything. */
export async function run(text, pane) {
  const [, typed, words = ""] = text.match(COMMAND);
  const name = typed === "?" ? "help" : typed.toLowerCase();
  if (!Object.hasOwn(COMMANDS, name)) throw new Error(`There is no /${typed}. Try /help.`);
  return COMMANDS[name](words.trim(), pane);
}
