"""What is worth knowing of a running session for a while. It is in RAM only, and holds no text."""

from yantrik.memory.model.records import Activity, derived_id

_MAX_NOTES = 4096


class Sessions:
    def __init__(self) -> None:
        self._moments: dict[str, float] = {}

    def note_start(self, event: Activity) -> None:
        """Of a command, for a tool that reports no duration; or of a session, not yet briefed."""
        if event.kind == "command_start":
            self._swap(event, f"command {event.text}", event.at)
        else:
            self._swap(event, "prompt", None)

    def seconds_since_start(self, command: Activity) -> float | None:
        started = self._swap(command, f"command {command.text}", None)
        return None if started is None else round(max(command.at - started, 0), 3)

    def last_prompt(self, prompt: Activity) -> float | None:
        """When the session's previous prompt came. From now on that is this one."""
        return self._swap(prompt, "prompt", prompt.at)

    def _swap(self, event: Activity, what: str, moment: float | None) -> float | None:
        key = derived_id(event.writer, event.session, what)
        before = self._moments.pop(key, None)
        if moment is not None:
            self._moments[key] = moment
        for stale in list(self._moments)[:-_MAX_NOTES] if len(self._moments) > _MAX_NOTES else ():
            self._moments.pop(stale, None)
        return before
