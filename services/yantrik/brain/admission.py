"""What every new or changed reminder must pass, whether it is set, edited or imported."""

from dataclasses import replace

from yantrik.brain.call import Call
from yantrik.brain.core import inbox, repeats
from yantrik.brain.core.records import HOUR, Now, Urge
from yantrik.brain.core.texts import Words
from yantrik.brain.core.verdicts import RULED_OUT, Verdict
from yantrik.brain.privacy import Heard
from yantrik.brain.redaction import one_line
from yantrik.dates import Due, Series
from yantrik.hooks.private_marks import without_private
from yantrik.surface.wire import Refusal

MAX_REMINDERS, MAX_REMINDERS_OF_A_MIND = 1000, 50
MAX_TEXT = 1000

_LEAST_GAP_OF_A_MIND = HOUR


def words_of(call: Call, untrusted: str) -> Words:
    if not (text := one_line(without_private(untrusted))):
        raise Refusal("The text is empty. Say what to be reminded of.")
    return Words((text,), call.caller.name)


def verdict_on(words: Words, heard: Heard) -> Verdict:
    if (verdict := heard.verdicts[words]) is None:
        raise Refusal(RULED_OUT)
    return verdict


def check_writer(call: Call) -> None:
    keeper = call.parts.keeper
    call.refuse_in_incognito()
    if inbox.is_muted(keeper.state, call.caller.name, keeper.clock.now().at):
        raise Refusal(
            "The person has muted this mind, so it can set no reminder. Tell them yourself."
        )


def is_too_often(call: Call, series: Series | None) -> bool:
    if call.caller.is_person or not series:
        return False
    return series.least_gap(call.parts.keeper.clock.now().wall) < _LEAST_GAP_OF_A_MIND


def check_pace(call: Call, series: Series | None) -> None:
    if is_too_often(call, series):
        raise Refusal("An agent's reminder may repeat at most once an hour.")


def room(call: Call) -> int:
    return MAX_REMINDERS if call.caller.is_person else MAX_REMINDERS_OF_A_MIND


def check_room(call: Call, held: int) -> None:
    if held >= room(call):
        raise Refusal(f"{held} reminders are waiting. Cancel or dismiss some first.")


def held_by(call: Call) -> list[Urge]:
    urges = call.parts.keeper.state.urges.values()
    return [u for u in urges if u.is_reminder and u.pending and u.writer == call.caller.name]


def timed(urge: Urge, due: Due, now: Now) -> Urge:
    """Schedule a reminder. "At 9" follows the wall clock when that is set; "in 1h" does not."""
    wall = due.at.timestamp()
    urge = repeats.waiting_for(replace(urge, series=due.series, opened_wall=None), wall)
    return replace(urge, due=now.from_wall(wall), by_wall=False) if due.relative else urge
