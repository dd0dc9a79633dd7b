"""Looking at a model's endpoint and testing it, before or after it is in the settings."""

import time

from pydantic import Field

from yantrik.llm.choice import Choosing, model_for, settings_for
from yantrik.llm.client import Model, ModelError, message
from yantrik.llm.keys import Keys
from yantrik.shell.consolidation import verdicts
from yantrik.shell.parts import Call
from yantrik.surface.actions import Grade, SecretText, action
from yantrik.surface.wire import Json

_ON_TRIAL = "on trial"
_MAX_TOKENS = 600  # leaves room for a model that thinks first
_CLOCK = {
    "type": "function",
    "function": {
        "name": "read_clock",
        "description": "The time now.",
        "parameters": {"type": "object", "properties": {}},
    },
}


class Trial(Choosing):
    key: SecretText = Field("", max_length=4096, description="In place of the vault's. Not kept")


class Fetching(Choosing):
    again: bool = Field(False, description="Even if the shell has it already")


@action(Grade.SAFE)
def endpoint(call: Call, args: Choosing) -> Json:
    """Where the model is, and whether memories would go there. No prompt is sent."""
    model = model_for(call.parts.paths, call.parts.keys, args)
    if not model.configured:
        return {"model": None}
    llm, checked = settings_for(call.parts.paths, args), model.ask_about_relay()
    elsewhere = [h for h in llm.share_with if h.strip().lower() not in model.consenting_names]
    more = {"base_url": llm.base_url, "shares_elsewhere": elsewhere, "checked": checked}
    return _standing(model) | more


@action(Grade.STANDARD)
def fetch_key(call: Call, args: Fetching) -> Json:
    """Have the shell take the model's key from the vault, which may then lock. It is not shown."""
    keys = call.parts.keys
    model = model_for(call.parts.paths, keys, args)
    if name := model.configured and model.key_name:
        keys.fetch(name) if args.again else keys.get(name)
    return {"held": bool(name)}


@action(Grade.STANDARD)
def list_models(call: Call, args: Trial) -> Json:
    """The names of the models that an endpoint offers."""
    return {"models": _on_trial(call, args).offered()}


@action(Grade.STANDARD)
def check_model(call: Call, args: Trial) -> Json:
    """Test whether a model answers, calls `tools`, and `judges` known pairs. No memory is sent."""
    model, began = _on_trial(call, args), time.monotonic()
    greeting = model.complete([message("user", "Say hello in one word.")], max_tokens=_MAX_TOKENS)
    seconds = round(time.monotonic() - began, 2)
    if not (greeting.text.strip() or greeting.cut_off):
        raise ModelError(f"{model.name} answered with no text. Choose a chat model.")
    question = [message("user", "What time is it? Use the tool.")]
    calls = model.complete(question, tools=[_CLOCK], max_tokens=_MAX_TOKENS).calls
    found = {"seconds": seconds, "tools": bool(calls), "judges": verdicts.is_fit(model)}
    return _standing(model_for(call.parts.paths, call.parts.keys, args)) | found


def _standing(model: Model) -> Json:
    address = model.address
    return {
        "model": model.name,
        "host": address.host,
        "destination": model.destination,
        "local": model.is_local,
        "exposed": address.is_exposed,
        "sees_memories": model.may_see_memories,
        "has_key": model.key_name is not None,
    }


def _on_trial(call: Call, args: Trial) -> Model:
    """A key that is only being tried must not replace the one that the shell holds."""
    llm = settings_for(call.parts.paths, args)
    if not args.key:
        return Model(llm, call.parts.keys)
    keys = Keys(call.parts.paths, fixed={_ON_TRIAL: args.key})
    host = Model(llm, keys).address.host
    return Model(llm.model_copy(update={"keys": {host: _ON_TRIAL}}), keys)
