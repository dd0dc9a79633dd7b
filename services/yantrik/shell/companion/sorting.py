"""Sorting a message. That also decides whether it may be stored, so nothing is stored before it."""

import re

from yantrik.contracts.memory.talk import Intent, SortedPart
from yantrik.purge.forget_requests import topic_in
from yantrik.shell.companion import grounding
from yantrik.shell.companion.exchanges import Exchange, Keeping
from yantrik.shell.companion.services import Services

_PATH = re.compile(r"(?:^|\s)~?/\S")
_SURELY_SECRET = 0.6


def sort(services: Services, exchange: Exchange) -> list[SortedPart]:
    """Sort the message. A possible secret is never stored, nor is a request to forget."""
    found = services.as_person("memory", "sort_message", text=exchange.said)
    parts = list[SortedPart](found["parts"])
    may_be_secret = any(part["intent"] == "secret" for part in parts)
    for part in parts:
        part["intent"] = _checked(part)
    intents = {part["intent"] for part in parts}
    if "forget" not in intents and exchange.off_the_record:
        parts[0]["intent"] = "secret"
        parts, intents = parts[:1], {"secret"}
    exchange.off_the_record, exchange.is_sorted = "secret" in intents, True
    is_bare = grounding.says_no_more(exchange.said)
    exchange.covers_the_next = is_bare and grounding.is_off_the_record(exchange.said)
    if may_be_secret or intents & {"secret", "forget"}:
        exchange.keeping = Keeping.NEVER
    return parts


def _checked(part: SortedPart) -> Intent:
    """Correct the sorter: deleting a path is an order, and a doubtful secret is not acted on."""
    if part["intent"] == "forget" and _PATH.search(part["text"]) and not topic_in(part["text"]):
        return "command"
    if part["intent"] == "secret" and part["chances"]["secret"] < _SURELY_SECRET:
        return "state"  # whose chance is then too low to act on
    return part["intent"]
