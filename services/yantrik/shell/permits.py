"""Deciding whether a mind may make one call: first the ceiling, then the person's approval."""

import json
from typing import Any

from yantrik.host.auditlog import Audit
from yantrik.host.paths import Paths
from yantrik.host.settings import SettingError, ShellSettings, load
from yantrik.shell.approvals import Approvals, ExactCall, Standing
from yantrik.surface.actions import Action, Arguments, Grade
from yantrik.surface.callers import Caller
from yantrik.surface.wire import AboveCeiling, Denied, NeedsApproval


class Permits:
    def __init__(self, paths: Paths, approvals: Approvals, audit: Audit) -> None:
        self._paths = paths
        self._approvals = approvals
        self._audit = audit

    def limits(self) -> ShellSettings:
        """Read the current limits. The person's file can lower the machine's, not raise them."""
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
        call = ExactCall(caller.name, app, action.name, action.grade.value, canonical)
        seconds = self._under_ceiling(call).approval_seconds
        if action.grade.rank < Grade.SENSITIVE.rank:
            if approval is not None:
                raise Denied(f"{call.name} takes no approval. Call it without 'grant'.")
            return
        if approval is None:
            request = self._approvals.request(call, seconds)
        elif (request := self._approvals.spend(approval, call)).standing is Standing.APPROVED:
            return
        if request.standing is Standing.DECLINED:
            raise Denied(f"the person declined this call of {call.name}. Do not ask again.")
        raise NeedsApproval(
            f"{call.name} is {call.grade} and needs the person's approval. They give it with: "
            f"yantrik approve {request.id} (within {seconds:g} s). Then repeat this exact call "
            f"with grant={request.id}",
            request.id,
        )

    def _under_ceiling(self, call: ExactCall) -> ShellSettings:
        try:
            limits = self.limits()
        except SettingError:  # the cause may quote the file, which a mind must not read
            raise AboveCeiling(
                "the settings cannot be read, so minds may not use apps. See: yantrik status"
            ) from None
        if Grade(call.grade).rank > Grade(limits.ceiling).rank:
            self._audit.record(call.mind, call.name, None, "refused: above the ceiling")
            raise AboveCeiling(
                f"{call.name} is {call.grade}, and the setting shell.ceiling keeps minds to "
                f"{limits.ceiling} actions. No approval lifts that."
            )
        return limits
