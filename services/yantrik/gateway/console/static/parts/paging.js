import { h } from "../dom.js";
import { number } from "../format.js";
import { plainButton } from "./controls.js";

export const offsetIn = (text) => Math.max(parseInt(text) || 0, 0);

/** Buttons to turn a list's pages, if it has several. Give `more` where the total is unknown. */
export function pager(name, { offset, limit, total, more = offset + limit < total }, turnTo) {
  const turn = (label, to, disabled) =>
    plainButton(label, () => turnTo(to), { disabled, "data-key": `${name}-${label}` });
  const place = total
    ? `${number(offset + 1)} to ${number(Math.min(offset + limit, total))} of ${number(total)}`
    : `Page ${Math.floor(offset / limit) + 1}`;
  return (
    (more || offset > 0) &&
    h(
      "nav.pager",
      { "aria-label": `Pages of ${name}` },
      turn("Previous", Math.max(offset - limit, 0), !offset),
      h("span.muted", place),
      turn("Next", offset + limit, !more),
    )
  );
}

/** Loads a page of a list. If that page is now past the list's end, it loads the last one. */
export async function loadPage(load, offset, limit) {
  const found = await load({ offset, limit });
  return offset && offset >= found.total
    ? loadPage(load, Math.max(Math.ceil(found.total / limit) - 1, 0) * limit, limit)
    : { ...found, offset, limit };
}
