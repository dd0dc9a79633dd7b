"""Inspecting and testing a model's endpoint, and having the model consolidate memories."""

import time
from functools import partial

from pydantic import Field

from yantrik.contracts import shell as results
from yantrik.host.zones import local_zone_name
from yantrik.llm import trial
from yantrik.llm.choice import Choosing, settings_for
from yantrik.llm.client import Model
from yantrik.llm.errors import ModelError
from yantrik.llm.formats import message
from yantrik.llm.keys import Keys
from yantrik.shell.companion.services import Services
from yantrik.shell.companion.turns import Turn
from yantrik.shell.consolidation import verdicts
from yantrik.shell.consolidation.runner import MAX_PAIRS, Job
from yantrik.shell.parts import Call
from yantrik.surface.actions import Arguments, Grade, SecretText, action

_ON_TRIAL = "on trial"
_TOOL_TOKENS = 3000  # of the companion's instructions and tools


class Trial(Choosing):
    key: SecretText = Field("", max_length=4096, description="In place of the vault's. Not kept")


class Fetching(Choosing):
    again: bool = Field(False, description="Even if the shell has it already")


@action(Grade.SAFE)
def endpoint(call: Call, args: Choosing) -> results.Endpoint:
    """Where the model is, and whether memories would go there. No prompt is sent."""
    model = call.parts.model(args)
    if not model.configured:
        return {"model": None}
    llm, checked = settings_for(call.parts.paths, args), model.ask_about_relay()
    elsewhere = [h for h in llm.share_with if h.strip().lower() not in model.consenting_names]
    where = _location(model)
    return {**where, "base_url": llm.base_url, "shares_elsewhere": elsewhere, "checked": checked}


@action(Grade.STANDARD)
def fetch_key(call: Call, args: Fetching) -> results.KeyHeld:
    """Load the model's key from the vault, so that the vault can lock. The key is not shown."""
    model = call.parts.model(args)
    if name := model.configured and model.key_name:
        call.parts.keys.get(name, again=args.again)
    return {"held": bool(name)}


@action(Grade.STANDARD)
def list_models(call: Call, args: Trial) -> results.ModelNames:
    """The names of the models that an endpoint offers."""
    return {"models": _on_trial(call, args).offered()}


@action(Grade.STANDARD)
def check_model(call: Call, args: Trial) -> results.ModelCheck:
    """Test whether a model answers, uses `tools`, and `judges` known pairs. No memory is sent."""
    model, began = _on_trial(call, args), time.monotonic()
    greeting = model.complete(
        [message("user", "Say hello in one word.")], max_tokens=trial.MAX_TOKENS
    )
    seconds = round(time.monotonic() - began, 2)
    if not (greeting.text.strip() or greeting.cut_off):
        raise ModelError(f"{model.name} answered with no text. Choose a chat model.")
    tools, judges = trial.try_tools(model), verdicts.passes_known_cases(model)
    # A turn has the context, and earlier exchanges of twice its size, at 4 characters a token.
    turn_tokens = _TOOL_TOKENS + settings_for(call.parts.paths, args).context_characters * 3 // 4
    return {
        **_location(call.parts.model(args)),
        "seconds": seconds,
        "tools": tools.works,
        "small": tools.small,
        "judges": judges,
        "notices": list(filter(None, [tools.fault, *model.notices_for(turn_tokens)])),
    }


@action(Grade.STANDARD)
def unload_model(call: Call, args: Arguments) -> results.Unloaded:
    """Stop the local model's server, which drops the prompts in its RAM. A request restarts it."""
    return {"unloaded": call.parts.local_model.unload()}


def _location(model: Model) -> results.ModelLocation:
    return {
        "model": model.name,
        "host": model.address.host,
        "destination": model.destination,
        "local": model.is_local,
        "exposed": model.address.is_exposed,
        "sees_memories": model.may_see_memories,
        "has_key": model.key_name is not None,
    }


def _on_trial(call: Call, args: Trial) -> Model:
    """Return the model to test. A key that is being tried does not replace the shell's."""
    llm = settings_for(call.parts.paths, args)
    if not args.key:
        return call.parts.model(args)
    keys = Keys(call.parts.paths, fixed={_ON_TRIAL: args.key})
    host = Model(llm, keys).address.host
    return Model(llm.model_copy(update={"keys": {host: _ON_TRIAL}}), keys, call.parts.local_model)


class Wanted(Choosing):
    limit: int = Field(20, ge=1, le=MAX_PAIRS, description="How many pairs to judge at most")
    dry_run: bool = Field(False, description="Give the verdicts, and change nothing")
    scheduled: bool = Field(False, description="Do nothing unless a fit model is ready")
    wait: bool = Field(True, description="If false, give a `turn` to follow at once")


@action(Grade.SENSITIVE)
def consolidate(call: Call, args: Wanted) -> results.Consolidation:
    """Have the model judge related pairs as update, merge or distinct. Each step can be undone."""
    parts, turn = call.parts, Turn(attended=False)
    services = Services(parts.paths, args.zone or local_zone_name())
    job = Job(services, parts.model(args), turn.cancel, args.limit, args.dry_run, args.scheduled)
    if args.wait:
        return parts.consolidator.run(job)
    parts.conversations.track(turn)
    turn.start(lambda: turn.answer(parts.consolidator.run(job, partial(turn.emit, "step"))))
    return {"turn": turn.id}
