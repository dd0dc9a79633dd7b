"""Finding and dropping noise."""

from pydantic import Field

from yantrik.memory.access import presentation
from yantrik.memory.core import Call
from yantrik.memory.forget import noise as noises
from yantrik.policy.rights import RECALL
from yantrik.surface.actions import Grade, action
from yantrik.surface.arguments import Zoned
from yantrik.surface.wire import Json

_MAX_AT_ONCE = 2000


class Aged(Zoned):
    days: int = Field(30, ge=1, le=100_000, description="Neither said nor recalled for this long")


class NoiseListing(Aged):
    limit: int = Field(200, ge=1, le=_MAX_AT_ONCE)


class Dropping(Aged):
    ids: list[str] = Field(max_length=_MAX_AT_ONCE, description="Whole ids, as `noise` gave them")


@action(Grade.SAFE, RECALL)
def noise(call: Call, args: NoiseListing) -> Json:
    """Old captures of low importance that nobody has confirmed or recalled, oldest first."""
    with call.core.library.reading:
        view = call.view()
        rows = noises.find(view, args.days)
        shown = [
            presentation.memory(call, view, item) for item in view.memories(rows[: args.limit])
        ]
    return {"captures": shown, "total": len(rows)}


@action(Grade.DANGEROUS)
def drop_noise(call: Call, args: Dropping) -> Json:
    """Delete those of these captures that are still noise. Their words may be remembered again."""
    call.refuse_in_incognito()
    with call.core.library.writing:
        view, wanted = call.view(), set(args.ids)
        rows = noises.find(view, args.days).tolist()
        captures = [view.memory(row) for row in rows if view.index.catalog.id(row) in wanted]
        if captures:
            noises.drop(call, captures)
    return {"dropped": len(captures)}
