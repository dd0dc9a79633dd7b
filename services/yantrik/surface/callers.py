"""Who is calling: decided by a token, or else by the uid that the kernel reports."""

from collections.abc import Callable
from dataclasses import dataclass

from yantrik.surface.wire import Denied


@dataclass(frozen=True)
class Caller:
    name: str
    is_person: bool = False
    grants: frozenset[str] = frozenset()

    def may(self, grant: str | None) -> bool:
        """None is the grant of the actions that are the person's alone."""
        return self.is_person or grant in self.grants


PERSON = Caller("person", is_person=True)

Identify = Callable[[int, str | None], Caller]
"""Maps a peer's uid and its token, if it sent one, to a caller. Raises Denied."""


def only_the_person(person_uid: int) -> Identify:
    """Let in the person and root. A token always names a mind, and none is known."""

    def identify(uid: int, token: str | None) -> Caller:
        if token is not None:
            raise Denied("this token belongs to no known mind.")
        if uid not in (0, person_uid):
            raise Denied(f"uid {uid} is not the account that the 'person' setting names.")
        return PERSON

    return identify
