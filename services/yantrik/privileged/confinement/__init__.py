"""Root's half of `yantrik mind run`."""

from typing import NamedTuple


class Request(NamedTuple):
    """What the unprivileged command has checked, and asks root to run."""

    mind: str
    command: list[str]
    project: str
    person: int  # a uid
    variables: dict[str, str]
    agents: dict[str, bool]  # the coding agents that may run, and whether each is connected
    opted_out: bool  # a .yantrik-off covers the project
