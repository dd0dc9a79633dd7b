"""Reminders, and what the briefing tells of them."""

from dataclasses import replace
from datetime import datetime
from typing import Annotated

from pydantic import BeforeValidator, Field

from yantrik.brain import admission
from yantrik.brain.call import Call
from yantrik.brain.core import inbox, repeats
from yantrik.brain.core.records import DAY, Urge, Wording
from yantrik.brain.core.texts import Words
from yantrik.brain.presentation import View
from yantrik.contracts import brain as results
from yantrik.dates import MAX_WHEN_LENGTH, Due
from yantrik.policy.rights import RECALL, REMEMBER
from yantrik.surface.actions import Arguments, Grade, action
from yantrik.surface.arguments import Id, Zoned, as_text
from yantrik.surface.callers import BRIEF, Caller
from yantrik.surface.wire import NotFound, Refusal

_BRIEFED_AHEAD = 7 * DAY
_BRIEFED = 12

Text = Annotated[str, Field(max_length=admission.MAX_TEXT)]
When = Annotated[str, Field(max_length=MAX_WHEN_LENGTH), BeforeValidator(as_text)]


class Reminder(Zoned):
    text: Text = Field(description="What to tell the person")
    at: When = Field(description="ISO 8601, or words: 'in 20 minutes', 'every Friday 9am'")


class OneReminder(Zoned):
    id: Id


class Edit(OneReminder):
    text: Text | None = None
    at: When | None = Field(None, description="A time of day alone keeps the reminder's days")


class Reader(Arguments):
    name: str
    is_person: bool
    grants: list[str]
    namespaces: list[str] | None


class Briefing(Zoned):
    reader: Reader


@action(Grade.STANDARD, REMEMBER)
def set_reminder(call: Call, args: Reminder) -> results.Urge:
    """Remind the person of something at a time, once or again and again."""
    keeper, due = call.parts.keeper, call.when(args.at)
    admission.check_pace(call, due.series)
    words = admission.words_of(call, args.text)
    with call.admitting(lambda state: [words]) as heard:
        admission.check_writer(call)
        verdict = admission.verdict_on(words, heard)
        new = inbox.reminder(verdict.parts[0], call.caller.name, verdict.sensitivity, 0, True)
        new = admission.timed(new, due, keeper.clock.now())
        held = admission.held_by(call)
        reminder = next((u for u in held if inbox.identity(u) == inbox.identity(new)), None)
        if reminder is None:
            admission.check_room(call, len(held))
            state = keeper.commit(lambda state, now: inbox.schedule(state, new, now))
            reminder = next(reversed(state.urges.values()))
            call.record(reminder.id, "reminder set")
        return call.view(heard.quotes).show(reminder)


@action(Grade.SAFE, RECALL)
def reminders(call: Call, args: Zoned) -> results.Reminders:
    """List the reminders that are due or still to come, the soonest first."""
    with call.viewing() as view:
        return {"reminders": list(map(view.show, view.reminders)), "incognito": view.incognito}


@action(Grade.STANDARD, REMEMBER)
def edit_reminder(call: Call, args: Edit) -> results.Urge:
    """Change a reminder's text, its time or both. An agent can change only its own."""
    if args.text is None and args.at is None:
        raise Refusal("Nothing to change. Give a new text, a new time or both.")
    given: list[Words] = [] if args.text is None else [admission.words_of(call, args.text)]
    with call.admitting(lambda state: given) as heard:
        admission.check_writer(call)
        view = call.view(heard.quotes)
        urge = _own(call, view, args.id, waiting=True)
        for words in given:
            verdict = admission.verdict_on(words, heard)
            # The words are the caller's now, so a mind that set the reminder does not get them.
            urge = replace(urge, wording=Wording(verdict.parts[0], "", ""), writer=words.writer)
            urge = replace(urge, sensitivity=verdict.sensitivity, at=view.now.at)
        if args.at is not None:
            present = Due(datetime.fromisoformat(view.iso(view.due(urge))), False, urge.series)
            due = call.when(args.at, present)
            admission.check_pace(call, due.series)
            urge = admission.timed(urge, due, view.now)
        return _saved(call, view, urge, "reminder changed")


@action(Grade.STANDARD, REMEMBER)
def skip_reminder(call: Call, args: OneReminder) -> results.Urge:
    """Leave out the next time of a repeating reminder. An agent can skip only its own."""
    with call.viewing() as view:
        urge = _own(call, view, args.id, waiting=True)
        try:
            urge = repeats.skipped(urge, view.now)
        except ValueError as error:
            raise Refusal(f"Cannot skip that reminder: {error}. Cancel it instead.") from None
        return _saved(call, view, urge, "reminder skipped")


@action(Grade.STANDARD, REMEMBER)
def cancel_reminder(call: Call, args: OneReminder) -> results.Cancelled:
    """Delete a reminder, with all of its times. An agent can delete only its own."""
    with call.viewing() as view:
        urge = _own(call, view, args.id)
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
        soon = [u for u in view.reminders if view.due(u) <= view.now.at + _BRIEFED_AHEAD]
        notices = [urge for urge in view.open if not urge.is_reminder]
    return {"urges": list(map(view.show, [*soon[:_BRIEFED], *notices[:_BRIEFED]]))}


def _own(call: Call, view: View, untrusted_id: str, waiting: bool = False) -> Urge:
    """Find a reminder that the caller may change. A mind needs no grant to read it."""
    own = replace(call.caller, grants=RECALL, namespaces=())
    urge = (view if call.caller.is_person else replace(view, reader=own)).find(untrusted_id)
    if not (urge.is_reminder and (call.caller.is_person or urge.writer == call.caller.name)):
        raise NotFound("No reminder has that id. See them with: yantrik remind")
    if waiting and not urge.pending:
        raise Refusal("That reminder is over. Set a new one.")
    return urge


def _saved(call: Call, view: View, urge: Urge, outcome: str) -> results.Urge:
    state = call.parts.keeper.commit(lambda state, now: inbox.put(state, [urge], now))
    call.parts.leases.pop(urge.id, None)
    call.record(urge.id, outcome)
    return call.view(view.quotes).show(state.urges[urge.id])
