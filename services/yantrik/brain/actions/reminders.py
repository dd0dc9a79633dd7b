"""Reminders, and what the briefing tells of them."""

from dataclasses import replace

from pydantic import Field

from yantrik.brain.call import Call
from yantrik.brain.core import inbox
from yantrik.brain.core.records import DAY, Urge
from yantrik.brain.core.texts import Words
from yantrik.brain.core.verdicts import RULED_OUT
from yantrik.brain.presentation import View
from yantrik.brain.redaction import one_line
from yantrik.contracts import brain as results
from yantrik.hooks.private_marks import without_private
from yantrik.policy.rights import RECALL, REMEMBER
from yantrik.surface.actions import Arguments, Grade, action
from yantrik.surface.arguments import Id, Time, Zoned
from yantrik.surface.callers import BRIEF, Caller
from yantrik.surface.wire import NotFound, Refusal

MAX_REMINDERS, MAX_REMINDERS_OF_A_MIND = 1000, 50

_BRIEFED_AHEAD = 7 * DAY
_BRIEFED = 12


class Reminder(Zoned):
    text: str = Field(max_length=1000, description="What to tell the person")
    at: Time = Field(description="ISO 8601, or words such as 'in 20 minutes' or 'Friday 9am'")


class OneReminder(Zoned):
    id: Id


class Reader(Arguments):
    name: str
    is_person: bool
    grants: list[str]
    namespaces: list[str] | None


class Briefing(Zoned):
    reader: Reader


@action(Grade.STANDARD, REMEMBER)
def set_reminder(call: Call, args: Reminder) -> results.Urge:
    """Remind the person of something, once, at a time."""
    parts, (due, by_wall) = call.parts, call.due("at", args.at)
    if not (text := one_line(without_private(args.text))):
        raise Refusal("The text is empty. Say what to be reminded of.")
    words = Words((text,), call.caller.name)
    with call.admitting(lambda state: [words]) as heard:
        call.refuse_in_incognito()
        if inbox.is_muted(parts.keeper.state, call.caller.name, parts.keeper.clock.now().at):
            raise Refusal(
                "The person has muted this mind, so it can set no reminder. Tell them yourself."
            )
        if (verdict := heard.verdicts[words]) is None:
            raise Refusal(RULED_OUT)
        new = inbox.reminder(verdict.parts[0], call.caller.name, verdict.sensitivity, due, by_wall)
        if (reminder := _duplicate_of(call, new)) is None:
            state = parts.keeper.commit(lambda state, now: inbox.schedule(state, new, now))
            reminder = next(reversed(state.urges.values()))
            call.record(reminder.id, "reminder set")
        return call.view(heard.quotes).show(reminder)


@action(Grade.SAFE, RECALL)
def reminders(call: Call, args: Zoned) -> results.Reminders:
    """List the reminders that are due or still to come, the soonest first."""
    with call.viewing() as view:
        return {"reminders": list(map(view.show, _reminders(view))), "incognito": view.incognito}


@action(Grade.STANDARD, REMEMBER)
def cancel_reminder(call: Call, args: OneReminder) -> results.Cancelled:
    """Delete a reminder. An agent can delete only its own."""
    with call.viewing() as view:
        # A mind may cancel what it set and may not read.
        own = replace(call.caller, grants=RECALL, namespaces=())
        urge = (view if call.caller.is_person else replace(view, reader=own)).find(args.id)
        if not (urge.is_reminder and (call.caller.is_person or urge.writer == call.caller.name)):
            raise NotFound("No reminder has that id. See them with: yantrik remind")
        call.parts.keeper.commit(lambda state, now: inbox.cancel(state, urge.id))
    call.record(urge.id, "reminder cancelled")
    return {"cancelled": urge.id}


@action(Grade.SAFE, BRIEF)
def agenda(call: Call, args: Briefing) -> results.Urges:
    """For a briefing: list the week's reminders and the open notices that its reader may see."""
    given = args.reader
    namespaces = None if given.namespaces is None else tuple(given.namespaces)
    reader = Caller(given.name, given.is_person, frozenset(given.grants), namespaces)
    with replace(call, caller=reader).viewing() as view:
        soon = [u for u in _reminders(view) if view.due(u) <= view.now.at + _BRIEFED_AHEAD]
        notices = [urge for urge in view.open if not urge.is_reminder]
    return {"urges": list(map(view.show, [*soon[:_BRIEFED], *notices[:_BRIEFED]]))}


def _reminders(view: View) -> list[Urge]:
    return sorted((urge for urge in view.urges if urge.is_reminder and urge.pending), key=view.due)


def _duplicate_of(call: Call, new: Urge) -> Urge | None:
    """Return the reminder that this one repeats, if any. Refuse if the writer has too many."""
    urges = call.parts.keeper.state.urges.values()
    held = [u for u in urges if u.is_reminder and u.pending and u.writer == new.writer]
    for urge in held:
        if (urge.wording, urge.due, urge.by_wall) == (new.wording, new.due, new.by_wall):
            return urge
    if len(held) >= (MAX_REMINDERS if call.caller.is_person else MAX_REMINDERS_OF_A_MIND):
        raise Refusal(f"{len(held)} reminders are waiting. Cancel or dismiss some first.")
    return None
