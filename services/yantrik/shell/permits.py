"""Whether a mind that holds `act` may make one call: the ceiling first, then the approval."""

import json
from typing import Any

from yantrik.host.auditlog import Audit
from yantrik.host.paths import Paths
from yantrik.host.settings import SettingError, ShellSettings, load
from yantrik.shell.approvals import Approvals, Standing, Wish
from yantrik.surface.actions import Action, Arguments, Grade
from yantrik.surface.callers import Caller
from yantrik.surface.wire import AboveCeiling, Denied, NeedsApproval


class Permits:
    def __init__(self, paths: Paths, approvals: Approvals, audit: Audit) -> None:
        self._paths = paths
        self._approvals = approvals
        self._audit = audit

    def limits(self) -> ShellSettings:
        """Read at each call. The person's file can lower the machine's limits, not raise them."""
        both = [load(self._paths, own_file=own, variables=own).shell for own in (False, True)]
        return ShellSettings(
            ceiling=min((one.ceiling for one in both), key=lambda name: Grade(name).rank),
            approval_seconds=min(one.approval_seconds for one in both),
        )

    def check(
        self, app: str, action: Action[Any], caller: Caller, args: Arguments, approval: str | None
    ) -> None:
        if caller.is_person:
            return
        canonical = json.dumps(args.model_dump(mode="json"), sort_keys=True)
        wish = Wish(caller.name, app, action.name, action.grade.value, canonical)
        seconds = self._under_ceiling(wish).approval_seconds
        if action.grade.rank < Grade.SENSITIVE.rank:
            if approval is not None:
                raise Denied(f"{wish.name} takes no approval. Call it without 'grant'.")
            return
        if approval is None:
            request = self._approvals.request(wish, seconds)
        elif (request := self._approvals.spend(approval, wish)).standing is Standing.APPROVED:
            return
        if request.standing is Standing.DECLINED:
            raise Denied(f"the person declined this call of {wish.name}. Do not ask again.")
        raise NeedsApproval(
            f"{wish.name} is {wish.grade} and needs the person's approval. They give it with: "
            f"yantrik approve {request.id} (within {seconds:g} s). Then repeat this exact call "
            f"with grant={request.id}",
            request.id,
        )

    def _under_ceiling(self, wish: Wish) -> ShellSettings:
        try:
            limits = self.limits()
        except SettingError:  # the cause may quote the file, which is not a mind's to read
            raise AboveCeiling(
                "the settings cannot be read, so minds may not use apps. See: yantrik status"
            ) from None
        if Grade(wish.grade).rank > Grade(limits.ceiling).rank:
            self._audit.record(wish.mind, wish.name, None, "refused: above the ceiling")
            raise AboveCeiling(
                f"{wish.name} is {wish.grade}, and the setting shell.ceiling keeps minds to "
                f"{limits.ceiling} actions. No approval lifts that."
            )
        return limits
