// A mind's call that waits for the person, with its exact arguments.

import { deed } from "../api.js";
import { h } from "../dom.js";
import { exact } from "../format.js";
import { button, tag } from "./controls.js";

const READING_TIME = 700;

function countdown(seconds) {
  const end = performance.now() + seconds * 1000;
  const left = () => `${Math.max(Math.round((end - performance.now()) / 1000), 0)} s left`;
  const label = h("span.muted", left());
  const timer = setInterval(
    () => (label.isConnected ? (label.textContent = left()) : clearInterval(timer)),
    1000,
  );
  return label;
}

export function approvalCard(request) {
  const settle = (action, done) => deed("shell", action, { id: request.id }, done);
  const spelled = (value) => exact(typeof value === "string" ? value : JSON.stringify(value));
  const allow = button("Allow once", settle("approve", "Approved, for this one call."), {
    class: "primary",
    disabled: true,
  });
  // A card that has just appeared may be under a pointer that was aiming at another.
  setTimeout(() => (allow.disabled = false), READING_TIME);
  return h(
    "article.card.approval",
    { tabindex: -1, "data-item": true, "data-key": request.id },
    h(
      "h3",
      `${request.mind} asks for ${request.app}.${request.action} `,
      tag(request.grade, request.grade === "dangerous" ? "bad" : "warn"),
    ),
    h(
      "dl.arguments",
      Object.entries(request.args).map(([name, value]) => [
        h("dt", name),
        h("dd", h("pre", spelled(value))),
      ]),
    ),
    h(
      "div.row",
      allow,
      button("Decline", settle("decline", "Declined.")),
      countdown(request.seconds_left),
    ),
  );
}
