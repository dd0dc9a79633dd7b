"""Whether a server on this machine passes a model's requests on, as Ollama does to its cloud."""

from yantrik.llm import ollama, response
from yantrik.llm.address import Address, parse
from yantrik.llm.errors import ModelError
from yantrik.llm.refusals import Refused
from yantrik.llm.request import Request

_OLLAMA_CLOUD = "ollama.com"
_TIMEOUT_SECONDS = 30
_NOT_IMPLEMENTED = 501
_NOT_READY = (502, 503)


def relay_of(address: Address, model: str, seconds: float) -> str | None:
    """Return the host to which the server sends this model's requests, or None if it runs them.

    A server that fails to say is not trusted: the result is then its own host. Raises ModelError
    if the server is down or not ready. The question does not name the model.
    """
    if address.is_engine:
        return None
    if model.lower().endswith((":cloud", "-cloud")):
        return _OLLAMA_CLOUD
    path, seconds = f"{address.path.removesuffix('/v1')}/api/tags", min(seconds, _TIMEOUT_SECONDS)
    try:
        with Request(address, path, seconds) as request:
            response.check_status(request)
            listed = response.read_object(request).get("models")
    except Refused as refused:
        if refused.status in _NOT_READY:
            raise refused.explained(address.host, has_key=False) from None
        is_another_server = refused.status < 500 or refused.status == _NOT_IMPLEMENTED
        return None if is_another_server else address.host
    for entry in listed if isinstance(listed, list) else ():
        remote = isinstance(entry, dict) and (entry.get("remote_host") or entry.get("remote_model"))
        if remote and ollama.is_entry_of(model, entry):
            return _host_in(str(entry.get("remote_host") or _OLLAMA_CLOUD))
    return None


def _host_in(url: str) -> str:
    try:
        return parse(url).host
    except ModelError:
        return _OLLAMA_CLOUD
