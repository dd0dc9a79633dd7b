"""Running git with a time limit. It does without `subprocess`, which a hook has no time to load."""

import os
import select
import time

_MOST_BYTES = 16 << 20
_KILL = 9
# A repository's own settings must not have git run a program, or take a lock.
_OPTIONS = ("-c", "core.fsmonitor=false", "-c", "core.quotePath=false", "--no-optional-locks")


class Git:
    """One git command, started at once, so that several can run side by side."""

    def __init__(self, folder: str, *arguments: str) -> None:
        # In a git hook these name the repository that ran the hook, and maybe a temporary index.
        env = {k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_INDEX_FILE")}
        self._output, writing = os.pipe()
        streams: list[tuple[int | str, ...]] = [
            (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
            (os.POSIX_SPAWN_DUP2, writing, 1),
            (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
        ]
        command = ["git", "-C", folder, *_OPTIONS, *arguments]
        try:
            self._pid = os.posix_spawnp("git", command, env, file_actions=streams)
        except (OSError, ValueError):  # git is not installed
            self._pid = 0
        os.close(writing)

    def finish(self, deadline: float) -> tuple[int | None, str]:
        """Return the exit status and the output. The status is None if git missed the deadline."""
        output, more = bytearray(), b"" if not self._pid else b"-"
        while more and len(output) < _MOST_BYTES:
            if not select.select([self._output], [], [], max(deadline - time.monotonic(), 0))[0]:
                break
            output += (more := os.read(self._output, 1 << 16))
        os.close(self._output)
        if not self._pid:
            return None, ""
        if more:
            os.kill(self._pid, _KILL)
        status = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        return (None, "") if more else (status, output.decode(errors="replace"))

    def output(self, deadline: float) -> str | None:
        """Return the output, or None if git failed or missed the deadline."""
        status, text = self.finish(deadline)
        return text if status == 0 else None
