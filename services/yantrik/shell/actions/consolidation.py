"""Having the model go through related memories."""

from pydantic import Field

from yantrik.host.zones import local_zone_name
from yantrik.llm.choice import Choosing, model_for
from yantrik.shell.companion.reach import Reach
from yantrik.shell.companion.turns import Turn
from yantrik.shell.consolidation.runner import MAX_PAIRS, Pass
from yantrik.shell.parts import Call
from yantrik.surface.actions import Grade, action
from yantrik.surface.wire import Json


class Wanted(Choosing):
    limit: int = Field(20, ge=1, le=MAX_PAIRS, description="How many pairs to judge at most")
    dry_run: bool = Field(False, description="Give the verdicts, and change nothing")
    scheduled: bool = Field(False, description="Do nothing unless a fit model is ready")
    wait: bool = Field(True, description="If false, give a `turn` to follow at once")


@action(Grade.SENSITIVE)
def consolidate(call: Call, args: Wanted) -> Json:
    """Have the model judge related pairs as update, merge or distinct. Each step can be undone."""
    parts, turn = call.parts, Turn(attended=False)
    reach = Reach(parts.paths, args.zone or local_zone_name())
    model = model_for(parts.paths, parts.keys, args)
    job = Pass(reach, model, turn, args.limit, args.dry_run, args.scheduled)
    if args.wait:
        return parts.consolidator.run(job)
    parts.conversations.track(turn)
    turn.start(lambda: turn.answer(parts.consolidator.run(job)))
    return {"turn": turn.id}
