// The companion's pane. The conversation is the shell's; this only shows it.

import { act } from "./api.js";
import { h, replace } from "./dom.js";
import { counted } from "./format.js";
import { live } from "./live.js";
import { approvalCard } from "./parts/approval.js";
import { button, empty, plainButton } from "./parts/controls.js";
import { dialog } from "./parts/dialogs.js";
import { icon } from "./parts/icons.js";
import { beat, onPulse, stateOf } from "./pulse.js";

const session = "console";

export function chatPane(close) {
  let turn = null,
    shown = null; // the texts of the exchanges that are displayed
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

  /** Reloads the conversation, since the shell removes exchanges that used a forgotten memory. */
  async function catchUp() {
    if (turn) return;
    try {
      const found = await act("shell", "resume", { session });
      model.textContent = found.model
        ? `${found.model}${found.host ? ` at ${found.host}` : ", on this machine"}`
        : "No model. To add one: yantrik setup";
      const said = found.exchanges.map((exchange) => exchange.answer);
      if (turn || JSON.stringify(said) === JSON.stringify(shown)) return;
      shown = said;
      replace(
        log,
        said.length
          ? found.exchanges.map((one) => [bubble("yours", one.said), bubble("its", one.answer)])
          : welcome(found),
      );
      log.scrollTop = log.scrollHeight;
    } catch (error) {
      model.textContent = error.message;
      shown = null;
      replace(log);
    }
  }

  function setTurn(next) {
    turn = next;
    [submit.hidden, stop.hidden] = [Boolean(next), !next];
    log.ariaBusy = String(Boolean(next));
  }

  async function send(event) {
    event.preventDefault();
    const text = input.value.trim(),
      mine = {};
    if (!text || turn) return;
    setTurn(mine);
    input.value = "";
    add(bubble("yours", text));
    try {
      mine.id = (await act("shell", "chat", { text, session, wait: false, attended: true })).turn;
      await follow(mine);
    } catch (error) {
      add(h("p.notice.bad", error.message));
      if (!mine.answered) input.value ||= text;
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
        else if (event.type === "text") answer = add(bubble("its", event.text.trimStart()));
        else if (event.type === "approval") beat();
        else add(aside(event));
        if (event.type !== "text") answer = null;
      }
      log.scrollTop = log.scrollHeight;
      if (news.result && !mine.answered) {
        // The turn may still be storing facts, which need not hold up the next message.
        mine.answered = true;
        shown = [...(shown ?? []), news.result.text];
        setTurn(null);
      }
    }
  }

  async function clear() {
    await act("shell", "clear", { session });
    shown = null;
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
      plainButton("Why?", explain, { class: "quiet", title: "What went into the last turn" }),
      button("Clear", clear, { class: "quiet" }),
      plainButton(icon("close"), close, { class: "quiet", "aria-label": "Close the companion" }),
    ),
    log,
    approvals,
    h("form", { onsubmit: send, autocomplete: "off" }, input, submit, stop),
  );
  let outdated = false;
  const unsubscribe = onPulse((changed) => {
    if (!pane.isConnected) return unsubscribe();
    outdated ||= changed.has("memory") || changed.has("grants");
    if (!outdated || turn || (pane.hidden && !shown?.length)) return;
    outdated = false;
    catchUp();
  });
  return Object.assign(pane, { opened });
}

const bubble = (whose, text) => h("p.text.bubble", { class: whose, dir: "auto" }, text);

function aside(event) {
  if (event.type === "notice") return h("p.aside.caution", event.text);
  if (event.type === "learned") return h("p.aside", `Noted: ${event.text}`);
  if (event.type === "proposal")
    return h(
      "p.aside",
      "Nothing has changed yet. ",
      h("a", { href: "#/review" }, "Decide in Review"),
    );
  return h("p.aside", `${event.name}: ${event.outcome}${event.error ? ` (${event.error})` : ""}`);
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

function explain() {
  const draw = (why) => [
    h(
      "p.muted",
      why.model
        ? `${why.model} at ${why.host} got your message, ${counted(why.earlier_exchanges, "earlier exchange")} and what follows.`
        : "No model was asked, so nothing was sent anywhere.",
    ),
    why.machine_notes && [h("h4", "MACHINE.md"), h("pre", why.machine_notes)],
    [...Map.groupBy(why.items, (item) => item.section)].map(([title, items]) => [
      h("h4", title),
      h(
        "ul.history",
        items.map((item) => h("li", h("p.text", item.line), h("p.muted.small", item.why))),
      ),
    ]),
    why.messages &&
      h(
        "details",
        h("summary", "Every word of the prompt"),
        why.messages.map((message) => [h("h4", message.role), h("pre", message.content)]),
      ),
  ];
  dialog(
    "What went into the last turn",
    live({ follows: ["memory"], load: () => act("shell", "why", { session }), draw }),
  );
}
