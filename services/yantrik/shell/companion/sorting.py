"""Sorting a message. That also decides whether it may be stored, so nothing is stored before it."""

from yantrik.contracts.memory.talk import SortedPart
from yantrik.shell.companion import grounding
from yantrik.shell.companion.exchanges import Exchange, Keeping
from yantrik.shell.companion.services import Services


def sort(services: Services, exchange: Exchange) -> list[SortedPart]:
    """A request to forget is not stored, since it names what is to go."""
    found = services.as_person("memory", "sort_message", text=exchange.said)
    parts = list[SortedPart](found["parts"])
    intents = {part["intent"] for part in parts}
    if "forget" not in intents and grounding.is_off_the_record(exchange.said):
        parts[0]["intent"] = "secret"
        parts, intents = parts[:1], {"secret"}
    exchange.off_the_record, exchange.is_sorted = "secret" in intents, True
    if intents & {"secret", "forget"}:
        exchange.keeping = Keeping.NEVER
    return parts
