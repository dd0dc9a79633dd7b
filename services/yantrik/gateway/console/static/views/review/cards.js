// What the lists of Review have in common.

import { act } from "../../api.js";
import { h } from "../../dom.js";
import { number } from "../../format.js";
import { button, plainButton } from "../../parts/controls.js";
import { withUndo } from "../../parts/undo.js";

/** `ids` are its own and those of the proposals on it. A link may name any of them, as `wanted`. */
export const card = (ids, wanted, ...content) =>
  h(
    "article.card",
    {
      class: ids.includes(wanted) && "wanted",
      tabindex: -1,
      "data-item": true,
      "data-key": ids[0],
      "data-cards": ids.join(" "),
    },
    content,
  );

/** A button's attributes. `key` presses it while its card has the focus. */
export const keyed = (name, id, key, more) => ({
  "data-key": `${name}-${id}`,
  "aria-keyshortcuts": key,
  ...more,
});

export function declineButton({ id }) {
  async function decline() {
    const { decision } = await act("memory", "close_proposal", { id, accepted: false });
    return withUndo("Declined.", [decision]);
  }
  return button("Decline", decline, keyed("decline", id, "d"));
}

export function pager({ offset, total }, size, turnTo) {
  const last = Math.min(offset + size, total);
  const turn = (label, start, disabled) =>
    plainButton(label, () => turnTo(start), { disabled, "data-key": label });
  return (
    total > size &&
    h(
      "nav.pager",
      { "aria-label": "Pages of the list" },
      turn("Previous", Math.max(offset - size, 0), !offset),
      h("span.muted", `${number(offset + 1)} to ${number(last)} of ${number(total)}`),
      turn("Next", last, last === total),
    )
  );
}

/** Fetches a page of a list, or its last page if the list has shrunk. */
export async function pageOf(action, offset, limit) {
  const found = await act("memory", action, { offset, limit });
  if (offset < found.total || !offset) return { ...found, offset };
  return pageOf(action, Math.floor(Math.max(found.total - 1, 0) / limit) * limit, limit);
}

export const keyHint = (pairs) =>
  h(
    "p.muted.small.key-hint",
    [["j", "next"], ["k", "previous"], ...pairs].map(([key, deed]) =>
      h("span", h("kbd", key), ` ${deed}`),
    ),
  );
