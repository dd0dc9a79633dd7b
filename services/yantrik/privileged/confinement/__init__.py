"""Root's half of `yantrik mind run`."""

from typing import NamedTuple


class Request(NamedTuple):
    """What the person's half has checked and asks for."""

    mind: str
    command: list[str]
    project: str
    person: int  # a uid
    variables: dict[str, str]
