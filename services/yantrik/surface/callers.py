"""Who is calling: decided by a token, or else by the uid that the kernel reports."""

import pwd
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from yantrik.policy.rights import HOUSEHOLD, among, spell_namespace
from yantrik.surface.wire import Denied

ANY_MIND = "any mind"  # an action that needs this grant is open to every known mind

# Grants that services have by their account, and that the grants file cannot give.
DECIDE, CONCEAL, PURGE_SECRETS, ERASE = "decide", "conceal", "purge_secrets", "erase"
WATCH, BRIEF = "watch", "brief"
OPEN_CONSOLE = "open_console"  # the only grant of a link to the console
SAMPLE_NAMESPACE = "yantrik-demo"
SAMPLES = "samples"  # opens SAMPLE_NAMESPACE; only the samples' made-up writers have it
# The gateway is not listed, as it has no rights of its own.
_SERVICE_GRANTS = {
    "yantrik-memory": (DECIDE, CONCEAL, BRIEF),
    "yantrik-brain": (DECIDE, WATCH),
    "yantrik-vault": (DECIDE, PURGE_SECRETS),
    "yantrik-purge": (ERASE,),
}


class Request(NamedTuple):
    action: str
    needs: frozenset[str]  # any one of these grants will do; if empty, only the person may call


@dataclass(frozen=True)
class Caller:
    name: str
    is_person: bool = False
    grants: frozenset[str] = frozenset()
    namespaces: tuple[str, ...] | None = None
    is_root: bool = False
    by_console: bool = False

    def may(self, needs: str | frozenset[str]) -> bool:
        wanted = {needs} if isinstance(needs, str) else needs
        return self.is_person or ANY_MIND in wanted or not self.grants.isdisjoint(wanted)

    def reaches(self, namespace: str) -> bool:
        if namespace == SAMPLE_NAMESPACE:
            return self.may(SAMPLES)
        if spell_namespace(namespace) == HOUSEHOLD:
            return self.may(HOUSEHOLD)
        return among(namespace, self.namespaces)

    def may_recall(self, sensitivity: str) -> bool:
        return all(self.may(f"recall_{name}") for name in sensitivity.split("+"))

    def cleared(self, namespace: str, sensitivity: str) -> bool:
        """Whether the grants cover a thing of this class in this namespace."""
        shared = sensitivity == "ordinary" and spell_namespace(namespace) == HOUSEHOLD
        return self.reaches(namespace) and (shared or self.may_recall(sensitivity))


PERSON = Caller("person", is_person=True)
ROOT = Caller("person", is_person=True, is_root=True)
CONSOLE = Caller("person", is_person=True, by_console=True)
CONSOLE_LINK = Caller("person", grants=frozenset({OPEN_CONSOLE}))

Identify = Callable[[int, str | None, Request | None], Caller]
"""Maps a peer's uid, and its token if it sent one, to a caller that may make the request,
or raises Denied."""


def trusted_uids(person_uid: int, *, system: bool) -> dict[int, Caller]:
    """Return the callers that are known by uid without the arbiter. Root counts as the person."""
    trusted = {}
    for account, grants in _SERVICE_GRANTS.items() if system else ():
        with suppress(KeyError):  # not installed
            trusted[pwd.getpwnam(account).pw_uid] = Caller("service", grants=frozenset(grants))
    return trusted | {person_uid: PERSON, 0: ROOT}


def missing_grant(request: Request) -> Denied:
    if not request.needs:
        return Denied(f"{request.action} is for the person.")
    grants = " or ".join(map(repr, sorted(request.needs, key=_ordinary_first)))
    return Denied(f"{request.action} needs the grant {grants}.")


def _ordinary_first(grant: str) -> tuple[bool, str]:
    return not grant.endswith("_ordinary"), grant
