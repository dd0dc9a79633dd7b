"""What clients ask about the server itself."""

from typing import Literal

from yantrik import __version__
from yantrik.gateway.backend import memory_is_healthy
from yantrik.gateway.http.endpoints import Call, Query, Reply, endpoint
from yantrik.surface.client import Unavailable
from yantrik.surface.wire import Json


class Health(Reply):
    status: Literal["ok"]
    version: str
    capabilities: list[str]


class Personality(Reply):
    traits: list[Json]


class PackContext(Reply):
    context: str | None
    pending: list[str]
    poisoned: list[str]


@endpoint("GET", "/health")
async def health(call: Call, args: Query) -> Health:
    """Whether the memory service answers and can write. Needs no token."""
    if not await memory_is_healthy(call.paths):
        raise Unavailable(
            "The memory service does not answer, or cannot write. See: yantrik status"
        )
    return Health(status="ok", version=__version__, capabilities=["idempotency_key"])


@endpoint("GET", "/personality")
async def personality(call: Call, args: Query) -> Personality:
    """Always empty: this memory derives no personality."""
    return Personality(traits=[])


@endpoint("GET", "/pack-context")
async def pack_context(call: Call, args: Query) -> PackContext:
    """Always empty: this memory mounts no knowledge packs."""
    return PackContext(context=None, pending=[], poisoned=[])
