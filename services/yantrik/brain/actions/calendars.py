"""Exporting reminders as iCalendar, and importing them from it."""

import re
from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING

from pydantic import Field

from yantrik.brain import admission
from yantrik.brain.call import Call
from yantrik.brain.core import inbox, repeats
from yantrik.brain.core.records import Now, Urge, short_hash
from yantrik.brain.core.texts import Words
from yantrik.brain.core.verdicts import Verdict
from yantrik.brain.privacy import TEXTS_A_CALL
from yantrik.brain.redaction import short_line
from yantrik.contracts import brain as results
from yantrik.dates import Due
from yantrik.dates.ical.blocks import MAX_CHARACTERS, UID_ENDING
from yantrik.errors import YantrikError
from yantrik.hooks.private_marks import without_private
from yantrik.host.batches import batched
from yantrik.policy.rights import RECALL, REMEMBER
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Zoned
from yantrik.surface.wire import Refusal

if TYPE_CHECKING:  # icalendar is loaded only when it is used, so that an idle brain stays small
    from yantrik.dates.ical.reading import Wanted

_TIMEOUT_SECONDS = 30
_RULED_OUT = "its text is private, forgotten or blocked"


class Importing(Zoned):
    calendar: str = Field(max_length=MAX_CHARACTERS, description="An iCalendar file's text")


@action(Grade.SAFE, RECALL)
def export_reminders(call: Call, args: Zoned) -> results.Calendar:
    """Write the waiting reminders as an iCalendar file. An agent gets only its own."""
    from yantrik.dates.ical.writing import write_calendar

    with call.viewing() as view:
        own = [u for u in view.reminders if call.caller.is_person or u.writer == call.caller.name]
    to_wall = view.now.wall - view.now.at
    listed = [
        (u.id, u.wording.what, Due(call.local(round(view.due(u) + to_wall)), False, u.series))
        for u in own
    ]
    return {"calendar": write_calendar(listed, call.local(view.now.wall)), "reminders": len(own)}


@action(Grade.STANDARD, REMEMBER)
def import_reminders(call: Call, args: Importing) -> results.ImportedReminders:
    """Set a reminder for each event, task and alarm in a calendar that is still to come.

    An entry that was imported before is brought up to date, and not set twice.
    """
    from yantrik.dates.ical.reading import read_calendar

    admission.check_writer(call)
    try:
        found = read_calendar(args.calendar, call.local(call.parts.keeper.clock.now().wall))
    except YantrikError as error:
        raise Refusal(str(error)) from None
    left_out, wanted = found.left_out, sorted(found.wanted, key=lambda each: each.due.at)
    words = [_words(call, each) for each in wanted]
    allowed = _not_forgotten(call, {each for each in words if each.parts[0]})
    with call.admitting(lambda state: allowed) as heard:
        admission.check_writer(call)
        batch = _Batch(call)
        for each, its_words in zip(wanted, words, strict=True):
            if reason := batch.add(each, heard.verdicts.get(its_words)):
                left_out[reason] += 1
        call.parts.keeper.commit(lambda state, now: inbox.put(state, batch.changed, now))
    for urge in batch.changed:
        call.record(urge.id, "reminder imported")
    return {
        "added": batch.counts["added"],
        "updated": batch.counts["updated"],
        "unchanged": batch.counts["unchanged"],
        "past": found.past,
        "left_out": dict(+left_out),
    }


class _Batch:
    """The changes of one import. Make and use it under the keeper's lock."""

    def __init__(self, call: Call) -> None:
        self._call, self._now = call, call.parts.keeper.clock.now()
        held = admission.held_by(call)
        self._held, self._identities = len(held), set(map(inbox.identity, held))
        self.changed: list[Urge] = []
        self.counts = Counter[str]()

    def add(self, wanted: "Wanted", verdict: Verdict | None) -> str | None:
        """Take in one reminder, or return why it is left out."""
        call = self._call
        if verdict is None:
            return _RULED_OUT
        if admission.is_too_often(call, wanted.due.series):
            return "it repeats more than once an hour"
        new = inbox.reminder(verdict.parts[0], call.caller.name, verdict.sensitivity, 0, True)
        new = replace(new, id=_id_of(call, wanted), at=self._now.at)
        old = call.parts.keeper.state.urges.get(new.id)
        timed = _timed(new, wanted.due, old, self._now)
        if timed is None or (inbox.identity(timed) in self._identities and not old):
            self.counts["unchanged"] += 1
            return None
        is_held = old is not None and old.pending and old.writer == new.writer
        if not is_held and self._held >= admission.room(call):
            return "too many reminders are waiting"
        self._held += not is_held
        self._identities.add(inbox.identity(timed))
        self.changed.append(timed)
        self.counts["updated" if old else "added"] += 1
        return None


def _timed(new: Urge, due: Due, old: Urge | None, now: Now) -> Urge | None:
    """Schedule the reminder, keeping the person's skips. Return None if that changes nothing."""
    series, first = due.series, due.at.timestamp()
    if old and old.series and series:
        series = replace(series, skipped=tuple(sorted({*old.series.skipped, *series.skipped})))
        if (ahead := series.first_after(now.wall)) is None:
            return None
        first = ahead
    if old and old.wording == new.wording:
        if series and old.series:
            is_same = series.ahead(now.wall) == old.series.ahead(now.wall)
        else:
            old_due = (old.due or 0) + (0 if old.by_wall else now.wall - now.at)
            is_same = series == old.series and abs(old_due - first) < 1
        if is_same:
            return None
    return repeats.waiting_for(replace(new, series=series), first)


def _id_of(call: Call, wanted: "Wanted") -> str:
    """An entry gets the same id at each import, and the person's own export keeps its ids."""
    exported = re.fullmatch(rf"([0-9a-f]{{16}}){UID_ENDING}", wanted.uid)
    if exported and wanted.part == "/0":
        old = call.parts.keeper.state.urges.get(exported[1])
        is_own = old is not None and old.is_reminder and old.writer == call.caller.name
        if is_own or (call.caller.is_person and (old is None or old.is_reminder)):
            return exported[1]
    key = short_hash("calendar", call.caller.name, wanted.uid, wanted.part)
    old = call.parts.keeper.state.urges.get(key)
    # The person has made a mind's reminder theirs by editing it.
    return short_hash(key) if old and old.writer != call.caller.name else key


def _words(call: Call, wanted: "Wanted") -> Words:
    text = short_line(without_private(wanted.text), admission.MAX_TEXT)
    return Words((text,), call.caller.name)


def _not_forgotten(call: Call, given: set[Words]) -> list[Words]:
    """A file's text is not said anew by the person, so what they forgot stays out."""
    kept: list[Words] = []
    for batch in batched(given, TEXTS_A_CALL):
        sent = [words._asdict() | {"at": 0} for words in batch]
        mark = call.parts.keeper.screening.mark
        heard = call.parts.privacy.ask("screen_backup", _TIMEOUT_SECONDS, texts=sent, after=mark)
        kept += [words for words, out in zip(batch, heard["forgotten"], strict=True) if not out]
    return kept
