// One conversation as the pane follows it. The shell holds it, and is asked whenever in doubt.

import { act } from "../api.js";
import { beat } from "../pulse.js";

const BETWEEN_DRAWS = 80;
const TIME_TO_END = 1000;

const pause = (time) => new Promise((resolve) => setTimeout(resolve, time));
const has = (exchange, type) => exchange?.lines.some((line) => line.type === type);

/** `view` has the `log`, `changed()` to redraw the rest, and `giveBack(text)` to refill the box. */
export function conversation(session, view) {
  const state = { found: null, trouble: null, fault: null, turn: null, isOutdated: true };
  let latest = 0,
    pages = 1, // how much of a long conversation the person has asked for
    broken = null, // a turn that ended in an error, until the shell has told what became of it
    isClosed = false;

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
    const [mine, speaking] = [++latest, state.turn?.hasSpoken && state.turn];
    [state.isOutdated, state.isLoading] = [false, true];
    const found = await load().catch((error) => ({ trouble: error.message }));
    if (mine !== latest || isClosed) return;
    state.isLoading = false;
    [state.trouble, state.isOutdated] = [found.trouble, state.isOutdated || !!found.trouble];
    if (state.turn && found.exchanges && !found.running) setApart(found, speaking);
    if (broken && found.exchanges) judge(found);
    // While the memory is away, what is on the page stays.
    if (found.exchanges && !(found.trouble && state.found)) {
      state.found = found;
      view.log.show(found.exchanges, state.turn?.element);
    }
    if (found.running && !state.turn) follow(begin(found.running.said), found.running.turn);
    view.changed();
  }

  /** The shell does not name the pane's turn: it has just begun or ended, or was forgotten. */
  function setApart({ exchanges, trouble }, speaking) {
    const [turn, last] = [state.turn, exchanges.at(-1)];
    if (last?.said === turn.said && JSON.stringify(last) !== turn.before) exchanges.pop();
    // A turn that had ended would be off the page by then.
    if (turn === speaking && !trouble)
      setTimeout(() => state.turn === turn && turn.element.retract(), TIME_TO_END);
  }

  /** Gives a failed message back to the box only if sending it again would repeat nothing. */
  function judge({ running, exchanges }) {
    const [turn, last] = [broken, exchanges.at(-1)];
    const kept = JSON.stringify(last) === turn.before ? null : last;
    broken = null;
    if (running) turn.element.remove();
    if (running || (kept && !state.trouble)) state.fault = null;
    if (running || turn.acted || turn.stopped || has(kept, "tool")) return;
    if (kept && !has(kept, "error")) return; // answered meanwhile, or cut off without a record
    view.giveBack(turn.said);
  }

  function begin(said) {
    const before = JSON.stringify(state.found?.exchanges.at(-1));
    [state.turn, state.fault, broken] = [
      { said, before, element: view.log.begin(said) },
      null,
      null,
    ];
    view.log.toEnd();
    view.changed();
    return state.turn;
  }

  function end(turn) {
    if (state.turn === turn) state.turn = null;
    if (isClosed) return;
    view.changed();
    catchUp();
  }

  async function follow(turn, id) {
    turn.id = id;
    try {
      if (turn.stopped) await act("shell", "stop", { turn: id });
      for (let after = 0, done = false; !done && !isClosed; await pause(BETWEEN_DRAWS)) {
        const news = await act("shell", "follow", { turn: id, after, seconds: 5 });
        const types = news.events.map((event) => event.type);
        [after, done] = [after + types.length, news.done];
        turn.element.add(news.events);
        turn.hasSpoken ||= types.includes("text");
        turn.acted ||= types.includes("tool") || types.includes("approval");
        if (types.includes("approval")) beat();
        // The turn may still be storing facts, which need not hold up the next message.
        if (news.result && state.turn === turn && !done) end(turn);
      }
    } catch (error) {
      if (state.turn === turn) [state.fault, broken] = [error.message, turn];
    }
    end(turn);
    beat();
  }

  async function send(text) {
    const turn = begin(text);
    try {
      const started = await act("shell", "chat", { text, session, wait: false, attended: true });
      follow(turn, started.turn);
    } catch (error) {
      turn.element.remove();
      state.fault = error.message;
      view.giveBack(text);
      end(turn);
    }
  }

  async function stop() {
    if (!state.turn) return;
    state.turn.stopped = true;
    if (state.turn.id) await act("shell", "stop", { turn: state.turn.id });
  }

  const showEarlier = () => ((pages += 1), view.log.holding(catchUp));
  const close = () => (isClosed = true);
  return Object.assign(state, { session, catchUp, send, stop, showEarlier, close });
}
