// Drawing a conversation's lines. A turn's events and a stored exchange's lines have one shape.

import { h } from "../dom.js";

export const bubble = (whose, text) => h("p.text.bubble", { class: whose, dir: "auto" }, text);

export function line({ type, text, id }) {
  if (type === "text" || type === "private") return bubble("its", text.trimStart());
  if (type === "error") return h("p.notice.bad", text);
  if (type === "notice") return h("p.aside.caution", text);
  if (type === "learned") return h("p.aside", `Noted: ${text}`);
  if (type === "proposal")
    return h("p.aside", text, " ", h("a", { href: `#/review?card=${id}` }, "Decide in Review"));
  return h("p.aside", text);
}

export const exchange = ({ said, lines }) => [bubble("yours", said), lines.map(line)];
