"""Checking each result that comes over a socket against its action's declared type."""

import json
from functools import cache

from pydantic import TypeAdapter, ValidationError

from reference.actions import APPS, actions_of
from yantrik.surface.client import Client


@cache
def _adapter(app, action):
    return TypeAdapter(actions_of(app)[action].result)


def check_result(app, action, result):
    """Fail unless the result has exactly the keys and types that the action declares."""
    try:
        _adapter(app, action).validate_json(json.dumps(result), strict=True, extra="forbid")
    except ValidationError as error:
        raise AssertionError(f"{app} {action} does not return its declared type: {error}") from None


class CheckedClient(Client):
    """A client that checks the results of shipped apps. An app that a test wrote is not checked."""

    def call(self, method, /, **params):
        reply = super().call(method, **params)
        if method == "app.act" and reply["app"] in APPS:
            check_result(reply["app"], params["action"], reply["result"])
        return reply
