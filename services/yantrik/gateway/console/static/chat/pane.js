// The companion's pane: its header, the box to type in, and the conversation or the list of them.

import { act } from "../api.js";
import { h, replace } from "../dom.js";
import { live } from "../live.js";
import { approvalCard } from "../parts/approval.js";
import { attempt, button, empty, plainButton, tag } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { onPulse, stateOf } from "../pulse.js";
import { conversation } from "./conversation.js";
import { chatLog } from "./log.js";
import { pastConversations } from "./past.js";
import * as slash from "./slash.js";
import { explain } from "./why.js";

const OWN = "console";
const RESUMED = "yantrik-conversation";
const LONGEST = 16000;

export function chatPane(close) {
  let talk;
  const [model, welcoming, listing] = [h("p.muted.small"), h("div"), h("div.listing")];
  const fault = h("p.notice.bad", { role: "alert" });
  const offers = h("div.offers");
  const earlier = button("Show earlier messages", () => talk.showEarlier());
  const approvals = live({
    follows: ["shell"],
    load: () =>
      (stateOf("shell").approvals ?? []).filter((request) => request.mind === "companion"),
    draw: (waiting) => waiting.map(approvalCard),
  });
  const log = chatLog([earlier, welcoming], [fault, approvals]);
  const input = h("textarea", {
    rows: 2,
    dir: "auto",
    placeholder: "Ask, tell, or type / for commands",
    "aria-label": "Message",
    oninput: () => replace(offers, slash.offers(input.value, type)),
    onkeydown: (event) =>
      event.key === "Enter" && !event.shiftKey && !event.isComposing && send(event),
  });
  const submit = h("button.primary", "Send");
  const stop = button("Stop", () => (input.focus(), talk.stop()));
  const form = h("form", { onsubmit: send, autocomplete: "off" }, offers, input, submit, stop);
  const quiet = (title) => ({ class: "quiet", title });
  const past = plainButton("Past", () => (log.hidden ? showTalk() : showPast()), {
    ...quiet("Search, resume or delete conversations"),
    "aria-pressed": "false",
  });
  const controls = { session: () => talk.session, clear, resume, showPast, deleted };

  function changed() {
    const { found, turn, trouble } = talk;
    const isNew = found && !trouble && !log.querySelector(".exchange");
    replace(
      model,
      found?.incognito && [tag("incognito", "private"), " "],
      found && whereItRuns(found),
    );
    replace(welcoming, isNew && welcome(found));
    const cause = [...new Set([talk.fault, trouble])].filter(Boolean).join(" ");
    if (fault.textContent !== cause) fault.textContent = cause;
    [fault.hidden, earlier.hidden] = [!cause, !found?.earlier];
    [submit.hidden, stop.hidden] = [Boolean(turn), !turn];
    log.ariaBusy = String(Boolean(turn) || !(found || trouble));
  }

  function type(text) {
    input.value = text;
    replace(offers);
    input.focus();
  }

  function giveBack(text) {
    input.value ||= text;
  }

  function send(event) {
    event.preventDefault();
    const text = input.value.trim();
    if (slash.isCommand(text)) return command(text);
    if (!text || talk.turn) return;
    if ([...text].length > LONGEST) {
      talk.fault = `A message can have ${LONGEST.toLocaleString()} characters. Shorten it, or add the file as a source.`;
      return changed();
    }
    type("");
    talk.send(text);
  }

  function command(text) {
    type("");
    attempt(() =>
      slash.run(text, controls).catch((error) => (giveBack(text), Promise.reject(error))),
    );
  }

  function open(session) {
    talk?.close();
    sessionStorage.setItem(RESUMED, session);
    talk = conversation(session, { log, changed, giveBack });
    log.show([]);
    log.toEnd();
    changed();
  }

  function showOnly(list) {
    replace(listing, list);
    log.hidden = form.hidden = Boolean(list);
    past.ariaPressed = String(Boolean(list));
  }

  function showPast(query) {
    showOnly(pastConversations(controls, query));
    listing.querySelector("input").focus();
  }

  function showTalk() {
    showOnly(null);
    input.focus();
    return talk.catchUp();
  }

  function resume(session) {
    if (session !== talk.session) open(session);
    return showTalk();
  }

  function deleted(session) {
    if (session === talk.session) open(OWN);
  }

  async function clear() {
    if (talk.session !== OWN) await talk.stop();
    await act("shell", "clear", { session: OWN });
    open(OWN);
    await showTalk();
  }

  function onkeydown(event) {
    if (event.key !== "Escape" || event.isComposing) return;
    if (log.hidden) showTalk();
    else if (pane.coversPage()) close();
    else return;
    event.stopPropagation();
  }

  const pane = h(
    "aside.chat",
    { "aria-label": "Companion", hidden: true, onkeydown },
    h(
      "header",
      h("h2", "Companion"),
      plainButton("Why?", () => explain(talk.session), quiet("What went into the last turn")),
      past,
      button("New", clear, quiet("Start a new conversation. This one stays under Past")),
      plainButton(icon("close"), close, { class: "quiet", "aria-label": "Close the companion" }),
      model,
    ),
    log,
    listing,
    form,
  );
  const unsubscribe = onPulse((services) => {
    if (!pane.isConnected) return (talk.close(), unsubscribe());
    talk.isOutdated ||= ["memory", "grants", "shell"].some((name) => services.has(name));
    if (talk.isOutdated && !talk.isLoading && (!pane.hidden || talk.found)) talk.catchUp();
  });
  open(sessionStorage.getItem(RESUMED) ?? OWN);
  const coversPage = () => getComputedStyle(pane).position === "fixed";
  return Object.assign(pane, { opened: showTalk, coversPage });
}

function whereItRuns({ model, host }) {
  if (!model) return "No model. To add one: yantrik setup";
  return `${model}${host ? ` at ${host}` : ", on this machine"}`;
}

function welcome({ model, incognito }) {
  const able = model
    ? "It knows what its grants let it recall, and asks before anything risky."
    : "With no model it still remembers, answers from memory and sets reminders.";
  return empty(
    "chat",
    "Talk to your memory",
    h("p", incognito ? "Incognito is on, so it recalls and keeps nothing." : able),
  );
}
