// Taking decisions back, from a toast or by key.

import { act } from "../api.js";
import { number } from "../format.js";

const AT_ONCE = 100;
const offered = [];

/** `ids` are in the order in which they were decided. */
export async function takeBack(ids) {
  let [count, reason] = [0, null];
  for (let end = ids.length; end > 0; end -= AT_ONCE) {
    const some = ids.slice(Math.max(end - AT_ONCE, 0), end);
    const { undone, refused } = await act("memory", "undo", { ids: some }).catch((error) => ({
      undone: [],
      refused: [{ reason: error.message }],
    }));
    count += undone.length;
    reason ??= refused[0]?.reason;
  }
  if (!reason) return "Undone.";
  throw new Error(count ? `Undid ${number(count)} of ${number(ids.length)}. ${reason}` : reason);
}

/** Returns a toast's message, with Undo if any of the decisions is not null. */
export function withUndo(text, decisions, work = takeBack) {
  const ids = decisions.filter(Boolean);
  if (!ids.length) return text;
  function undo() {
    if (offered.includes(undo)) offered.splice(offered.indexOf(undo), 1);
    return work(ids);
  }
  offered.push(undo);
  return { text, undo };
}

export const undoLast = () => offered.at(-1)?.() ?? "Nothing to undo here. Review lists older decisions.";
