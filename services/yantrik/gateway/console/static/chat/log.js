// The scrolling log. It stays at its end as it grows, unless the person has scrolled up.

import { h } from "../dom.js";
import { exchange, line, yours } from "./lines.js";

const NEAR = 40;

/** `before` and `after` are elements that scroll with the exchanges. */
export function chatLog(before, after) {
  const [past, fresh] = [h("div.exchanges"), h("div.exchanges")];
  const content = h("div.exchanges", before, past, fresh, after);
  const about = { role: "log", tabindex: 0, "aria-label": "Conversation", onscroll };
  const log = h("div.log", about, content);
  let drawn = new Map(),
    follows = true,
    top = 0;

  function onscroll() {
    const isNear = log.scrollHeight - log.scrollTop - log.clientHeight < NEAR;
    if (isNear || log.scrollTop < top) follows = isNear;
    top = log.scrollTop;
  }

  const keepUp = () => follows && (log.scrollTop = log.scrollHeight);
  const sizes = new ResizeObserver(keepUp);
  for (const one of [log, content]) sizes.observe(one);

  /** Unchanged exchanges keep their elements, and so the person's selection and place. */
  function show(exchanges, running) {
    const wanted = new Map();
    for (const one of exchanges) {
      let key = JSON.stringify([one.said, one.lines]);
      while (wanted.has(key)) key += "+";
      wanted.set(key, drawn.get(key) ?? exchange(one));
    }
    for (const [key, element] of drawn) if (!wanted.has(key)) element.remove();
    [...wanted.values()].forEach((element, place) => {
      if (past.children[place] !== element)
        past.insertBefore(element, past.children[place] ?? null);
    });
    for (const element of [...fresh.children]) if (element !== running) element.remove();
    drawn = wanted;
  }

  /** Adds a running turn's exchange. Returns its element, with `add(events)` and `retract()`. */
  function begin(said) {
    const element = h("div.exchange", yours(said));
    let text = "",
      bubble = null,
      isRetracted = false;
    function flush() {
      const next = line({ type: "text", text });
      if (next) bubble ? bubble.replaceWith(next) : element.append(next);
      bubble = next;
    }
    function add(events) {
      if (isRetracted) return;
      for (const event of events) {
        if (event.type === "text" && !event.is_plain) text += event.text;
        else {
          flush();
          [text, bubble] = ["", null];
          if (event.type !== "approval") element.append(line(event));
        }
      }
      if (events.length) flush();
    }
    function retract() {
      isRetracted = true;
      element.replaceChildren(h("p.aside", "This exchange used something that is now forgotten."));
    }
    fresh.append(element);
    return Object.assign(element, { add, retract });
  }

  /** Runs `work`, which adds exchanges above, and keeps in view what is in view. */
  async function holding(work) {
    const fromEnd = log.scrollHeight - log.scrollTop;
    await work();
    log.scrollTop = log.scrollHeight - fromEnd;
  }

  const toEnd = () => ((follows = true), keepUp());
  return Object.assign(log, { show, begin, holding, toEnd });
}
