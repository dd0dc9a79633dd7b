"""Reading a reminder before it is set, so that a form can show its times or ask a question."""

from datetime import datetime

from pydantic import Field

from yantrik.brain import admission
from yantrik.brain.actions.reminders import Text, When
from yantrik.brain.call import Call
from yantrik.brain.core import inbox
from yantrik.contracts import brain as results
from yantrik.dates import Due, Request, read_request
from yantrik.dates.due import read_words
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Id, Zoned

_ANY_TASK = "stretch"
_JUST_NOW = 60  # seconds


class Draft(Zoned):
    text: Text = Field("", description="Without `at`, the time is looked for in it")
    at: When = ""
    answer: When = Field("", description="To the question that the same draft got before")
    id: Id | None = Field(None, description="The reminder that is being changed")


@action(Grade.SAFE)
def preview_reminder(call: Call, args: Draft) -> results.ReminderPreview:
    """Show when a reminder would come, or what must be asked first. Nothing is kept."""
    with call.viewing() as view:
        old = view.find(args.id) if args.id else None
    now = call.local(view.now.wall)
    present = None
    if old:
        present = Due(datetime.fromisoformat(view.iso(view.due(old))), False, old.series)
    request = _read(args, now, present)
    preview = results.ReminderPreview(
        text=request.text, at=request.at, question=request.question, repeats=None, next=[]
    )
    if request.at:
        blank = inbox.reminder("", call.caller.name, "ordinary", 0, True)
        shown = view.show(admission.timed(blank, call.when(request.at, present), view.now))
        preview["repeats"], preview["next"] = shown["repeats"], shown["next"]
    return preview


def _read(draft: Draft, now: datetime, present: Due | None) -> Request:
    replies = [draft.answer] if draft.answer.strip() else []
    if not draft.at.strip():
        return read_request(draft.text, now, *replies)
    try:
        if read_words(draft.at, now, present).at.timestamp() > now.timestamp() - _JUST_NOW:
            return Request(draft.text, draft.at, None)
        cause = "that time has passed"
    except ValueError as error:
        cause = str(error)
    request = read_request(f"remind me {draft.at} to {_ANY_TASK}", now, *replies)
    if request.text == _ANY_TASK:  # so every word of `at` was taken for a part of the time
        return Request(draft.text, request.at, request.question)
    if replies:
        return _read(draft.model_copy(update={"at": draft.answer, "answer": ""}), now, present)
    return Request(draft.text, "", f'I cannot set "{draft.at}": {cause}. When, and on which day?')
