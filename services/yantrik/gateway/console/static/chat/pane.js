// The companion's pane. The conversation is the shell's; this only shows it.

import { act } from "../api.js";
import { h, replace } from "../dom.js";
import { live } from "../live.js";
import { approvalCard } from "../parts/approval.js";
import { attempt, button, empty, plainButton } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { beat, onPulse, stateOf } from "../pulse.js";
import { bubble, exchange, line } from "./lines.js";
import * as slash from "./slash.js";
import { explain } from "./why.js";

const session = "console";

export function chatPane(close) {
  let turn = null,
    outdated = false,
    shown = null, // the displayed exchanges, as JSON
    pages = 1; // how much of a long conversation the person has asked for
  const log = h("div.log", { role: "log", tabindex: 0, "aria-label": "Conversation" });
  const model = h("p.muted.small");
  const onkeydown = (event) =>
    event.key === "Enter" && !event.shiftKey && !event.isComposing && send(event);
  const input = h("textarea", {
    rows: 2,
    maxlength: 16000,
    dir: "auto",
    placeholder: "Ask, or tell it something",
    "aria-label": "Message",
    onkeydown,
  });
  const submit = h("button.primary", "Send");
  const stop = button("Stop", () => turn?.id && act("shell", "stop", { turn: turn.id }), {
    hidden: true,
  });
  const approvals = live({
    follows: ["shell"],
    load: () =>
      (stateOf("shell").approvals ?? []).filter((request) => request.mind === "companion"),
    draw: (waiting) => waiting.map(approvalCard),
  });

  function add(element) {
    log.querySelector(".empty")?.remove();
    log.append(element);
    log.scrollTop = log.scrollHeight;
    return element;
  }

  async function load() {
    const found = await act("shell", "resume", { session });
    for (let page = 1; page < pages && found.earlier; page++) {
      const offset = found.exchanges.filter((one) => one.kept).length;
      const older = await act("shell", "resume", { session, offset });
      [found.exchanges, found.earlier] = [[...older.exchanges, ...found.exchanges], older.earlier];
    }
    return found;
  }

  /** Reloads the conversation, which loses whatever has been forgotten. */
  async function catchUp() {
    const found = turn ? null : await load().catch((error) => ({ trouble: error.message }));
    if (turn || !found) return;
    model.textContent = found.trouble ?? whereItRuns(found);
    outdated = Boolean(found.trouble);
    if (found.trouble) return; // what is on the page stays until it can be checked
    const [fresh, isNew] = [JSON.stringify(found.exchanges), shown === null];
    if (fresh !== shown || found.running) {
      const atEnd = isNew || log.scrollHeight - log.scrollTop - log.clientHeight < 40;
      const more = found.earlier > 0 && button("Show earlier messages", showEarlier);
      shown = fresh;
      replace(log, more, found.exchanges.length ? found.exchanges.map(exchange) : welcome(found));
      if (atEnd) log.scrollTop = log.scrollHeight;
    }
    if (found.running) take(found.running.said, () => found.running);
  }

  function showEarlier() {
    pages += 1;
    return catchUp();
  }

  function setTurn(next) {
    turn = next;
    [submit.hidden, stop.hidden] = [Boolean(next), !next];
    log.ariaBusy = String(Boolean(next));
  }

  function send(event) {
    event.preventDefault();
    const text = input.value.trim();
    if (!text || turn) return;
    input.value = "";
    if (slash.isCommand(text)) attempt(() => slash.run(text, { session: () => session, clear }));
    else take(text, () => act("shell", "chat", { text, session, wait: false, attended: true }));
  }

  /** Shows a turn as it runs. `begin` starts it, or gives one that is running already. */
  async function take(text, begin) {
    const mine = {};
    setTurn(mine);
    add(bubble("yours", text));
    try {
      mine.id = (await begin()).turn;
      await follow(mine);
    } catch (error) {
      add(line({ type: "error", text: error.message }));
      if (!mine.acted && !mine.answered) input.value ||= text;
    }
    if (turn === mine) setTurn(null);
    beat();
  }

  async function follow(mine) {
    let answer = null;
    for (let after = 0, done = false; !done;) {
      const news = await act("shell", "follow", { turn: mine.id, after, seconds: 5 });
      [after, done] = [after + news.events.length, news.done];
      for (const event of news.events) {
        if (event.type === "text" && answer) answer.append(event.text);
        else if (event.type === "approval") beat();
        else answer = add(line(event));
        if (event.type !== "text") answer = null;
        mine.acted ||= event.type === "tool";
      }
      log.scrollTop = log.scrollHeight;
      if (news.result && !mine.answered) {
        // The turn may still be storing facts, which need not hold up the next message.
        [mine.answered, shown] = [true, ""];
        setTurn(null);
      }
    }
  }

  async function clear() {
    await act("shell", "clear", { session });
    [shown, pages] = [null, 1];
    await catchUp();
  }

  function opened() {
    catchUp();
    input.focus();
  }

  const pane = h(
    "aside.chat",
    { "aria-label": "Companion", hidden: true },
    h(
      "header",
      h("div", h("h2", "Companion"), model),
      plainButton("Why?", () => explain(session), { class: "quiet", title: "What went into the last turn" }),
      button("Clear", clear, { class: "quiet" }),
      plainButton(icon("close"), close, { class: "quiet", "aria-label": "Close the companion" }),
    ),
    log,
    approvals,
    h("form", { onsubmit: send, autocomplete: "off" }, input, submit, stop),
  );
  const unsubscribe = onPulse((changed) => {
    if (!pane.isConnected) return unsubscribe();
    outdated ||= changed.has("memory") || changed.has("grants");
    if (!outdated || turn || (pane.hidden && shown === null)) return;
    outdated = false;
    catchUp();
  });
  return Object.assign(pane, { opened });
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
