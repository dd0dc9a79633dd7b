// Drawing a conversation's lines. A turn's events and a stored exchange's lines have one shape.

import { addressOf } from "../address.js";
import { h } from "../dom.js";
import { markdown } from "./markdown.js";

const bubble = (whose, text) => h("p.text.bubble", { class: whose, dir: "auto" }, text);
const leadsTo = (label, page, open) => [" ", h("a", { href: addressOf(page, open) }, label)];

export function line({ type, text, id, is_plain: isPlain }) {
  if (type === "private" || (type === "text" && isPlain)) return bubble("its", text.trim());
  if (type === "text") return text.trim() ? h("div.bubble.its.prose", markdown(text)) : null;
  if (type === "error") return h("p.notice.bad", text);
  if (type === "notice") return h("p.aside.caution", text);
  if (type === "tool" || type === "started") return h("p.aside.ran", text);
  if (type === "proposal")
    return h("p.aside", text, leadsTo("Decide in Review", "review", { card: id }));
  return h("p.aside", `Noted: ${text}`, id && leadsTo("Show", "memories", { ids: id }));
}

export const yours = (said) =>
  said ? bubble("yours", said) : h("p.aside.gone", "A message here was forgotten.");

const NO_ANSWER = "The answer was forgotten or cut off. Whatever it ran stays done.";

export const exchange = ({ said, lines, is_plain }) =>
  h(
    "div.exchange",
    yours(said),
    lines.length ? lines.map((one) => line({ ...one, is_plain })) : h("p.aside", NO_ANSWER),
  );
