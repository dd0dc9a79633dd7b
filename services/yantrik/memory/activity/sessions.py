"""The times of a running session's last prompt and command starts. In RAM only, with no text."""

from yantrik.memory.model.records import Activity, derived_id

_MAX_NOTES = 4096
_BRIEFED_AGAIN_SECONDS = 1200


class Sessions:
    def __init__(self) -> None:
        self._moments: dict[str, float] = {}

    def note(self, event: Activity) -> None:
        """Note when a command started, and that a new or compacted session has had no prompt."""
        if event.kind == "command_start":
            self._swap(event, f"command {event.text}", event.at)
        elif event.kind in ("session_start", "compact"):
            self._swap(event, "prompt", None)
            self._swap(event, "compacted", event.at if event.kind == "compact" else None)

    def was_compacted(self, prompt: Activity) -> bool:
        """Return True once, if the session was compacted and has not been briefed since."""
        if self._swap(prompt, "compacted", None) is None:
            return False
        # Gemini CLI announces a compaction whenever it considers one.
        last = self._swap(prompt, "briefed", None) or 0
        is_due = prompt.at - last > _BRIEFED_AGAIN_SECONDS
        self._swap(prompt, "briefed", prompt.at if is_due else last)
        return is_due

    def seconds_since_start(self, command: Activity) -> float | None:
        started = self._swap(command, f"command {command.text}", None)
        return None if started is None else round(max(command.at - started, 0), 3)

    def last_prompt(self, prompt: Activity) -> float | None:
        """Return the time of the session's previous prompt, and remember this one's instead."""
        return self._swap(prompt, "prompt", prompt.at)

    def _swap(self, event: Activity, what: str, moment: float | None) -> float | None:
        key = derived_id(event.writer, event.session, what)
        before = self._moments.pop(key, None)
        if moment is not None:
            self._moments[key] = moment
        if len(self._moments) > _MAX_NOTES:
            for stale in list(self._moments)[:-_MAX_NOTES]:
                self._moments.pop(stale, None)
        return before
