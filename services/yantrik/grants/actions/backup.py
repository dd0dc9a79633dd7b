"""The arbiter's part of a backup file."""

from typing import Annotated

from pydantic import Field

from yantrik.contracts import grants as results
from yantrik.grants.actions.minds import MAX_MINDS
from yantrik.grants.call import Call
from yantrik.grants.registry import Mind
from yantrik.surface.actions import Arguments, Grade, action
from yantrik.surface.arguments import MindName
from yantrik.surface.wire import Refusal

Hash = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


class SavedMind(Arguments):
    name: MindName
    token_hash: Hash
    added_at: float


class Restoring(Arguments):
    minds: list[SavedMind] = Field(max_length=MAX_MINDS)
    revoked: list[Hash] = Field([], description="Hashes of tokens that were taken away")
    dry_run: bool = False


@action(Grade.SENSITIVE)
def backup(call: Call, args: Arguments) -> results.MindsBackup:
    """Export the minds with their tokens' hashes, their approved grants, and the revoked hashes."""
    registry = call.arbiter.registry
    return {
        "minds": [
            {"name": name, "token_hash": mind.token_hash, "added_at": mind.added_at}
            for name, mind in registry.minds.items()
        ],
        "approved": {name: rights.as_json() for name, rights in registry.approved.items()},
        "revoked": sorted(call.arbiter.revoked.hashes),
    }


@action(Grade.SENSITIVE)
def restore(call: Call, args: Restoring) -> results.RestoredMinds:
    """Add a backup's minds that are missing here. Their tokens work only after `approve`.

    A token that was taken away, here or before the backup, stays `revoked`. A mind that has
    another token here is `kept`.
    """
    arbiter = call.arbiter
    revoked = arbiter.revoked.hashes.union(args.revoked)
    live = {n: mind for n, mind in arbiter.registry.minds.items() if mind.token_hash not in revoked}
    new = {
        saved.name: Mind(token_hash=saved.token_hash, added_at=saved.added_at, approved=False)
        for saved in args.minds
        if saved.name not in live and saved.token_hash not in revoked
    }
    if len(live) + len(new) > MAX_MINDS:
        raise Refusal(f"That would be over {MAX_MINDS} minds. Remove some: yantrik mind remove")
    if not args.dry_run:
        arbiter.revoked.add(args.revoked)
        with arbiter.changing() as registry:
            for name in registry.minds.keys() - live.keys():
                registry.approved.pop(name, None)
                call.record(name, "token revoked by a backup")
            for name in new:
                call.record(name, "restored: waits for approval")
            registry.minds = live | new
    return {"minds": {saved.name: _outcome(saved, live | new) for saved in args.minds}}


def _outcome(saved: SavedMind, minds: dict[str, Mind]) -> results.RestoreOutcome:
    if (mind := minds.get(saved.name)) is None:
        return "revoked"
    if mind.token_hash != saved.token_hash:
        return "kept"
    return "unchanged" if mind.approved else "restored"
